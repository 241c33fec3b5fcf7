import { FILE_VIEW, type KnownFile } from '../../shared/services/yaraify/records/file';
import { MAX_FILES, searchFiles } from '../../shared/services/yaraify/queries/files';
import { choiceField, someText, textField } from '../../shared/fields/field';
import { FILE_SEARCHES, SEARCH_TERM } from '../../shared/services/yaraify/fileSearches';
import { simplify } from '../../shared/fields/output';
import { defineEvent, type Watch } from '../event';
import { TEXT_IDS } from '../idCodec';

export const newFileMatch = defineEvent({
	value: 'newFileMatch',
	name: 'New File Match',
	action: 'On new file match',
	description: 'A new file on YARAify matches a YARA rule, ClamAV signature or similarity hash',
	fields: {
		searchBy: choiceField(
			{ displayName: 'Search By', default: 'rule', description: 'What the files must match' },
			FILE_SEARCHES.map(({ name, key }) => ({ name, value: key })),
		),
		searchTerm: textField(SEARCH_TERM, someText),
	},
	watch({ searchBy, searchTerm }): Watch<KnownFile> {
		const [{ query, term: schema }] = FILE_SEARCHES.filter(({ key }) => key === searchBy);
		const term = textField(SEARCH_TERM, schema).read(searchTerm, 'searchTerm');
		return {
			subject: `${searchBy} ${term}`,
			retention: { codec: TEXT_IDS, maxIds: 5000 },
			cap: MAX_FILES,
			fetch: async (client) =>
				(await searchFiles(client, query, term, MAX_FILES)).map(({ fields }) => fields).reverse(),
			idOf: (file) => file.sha256_hash ?? '',
			prepare: () => ({ toItems: (files) => files.map((file) => simplify(file, FILE_VIEW)) }),
		};
	},
});
