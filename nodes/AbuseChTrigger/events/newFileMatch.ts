import type { Client } from '../../shared/api/client';
import { choiceField, shownWhen, someText, textField } from '../../shared/fields/field';
import { outputFields, present } from '../../shared/fields/output';
import type { Normalized } from '../../shared/base/records';
import { FILE_SEARCHES, SEARCH_TERM } from '../../shared/services/yaraify/fileSearches';
import { MAX_FILES, searchFiles } from '../../shared/services/yaraify/queries/files';
import { ownRules } from '../../shared/services/yaraify/queries/rules';
import { FILE_VIEW, type KnownFile } from '../../shared/services/yaraify/records/file';
import { defineEvent, oldestFirst, type Batch, type Watch } from '../event';
import { fetchEach, ONE_SHORT_TRY } from '../fetchEach';
import { TEXT_IDS } from '../idCodec';

type Match = Normalized<KnownFile> & { rules?: string[] };

const MY_RULES = {
	name: 'My Rules',
	value: 'myRules',
	description: 'Every YARA rule that is deployed with this key',
};

/** A search for each rule. A file that several of them match is one record, in each of their batches. */
async function matchesOfOwnRules(client: Client): Promise<Array<Batch<Match>>> {
	const { records: rules } = await ownRules(client);
	const names = [...new Set(rules.flatMap(({ fields }) => fields.rule_name ?? []))].sort();
	if (names.length === 0) client.warn('abuse.ch Trigger: no YARA rule is deployed with this key');
	const lists = await fetchEach(client, names, String, (name) =>
		searchFiles(client, 'get_yara', name, MAX_FILES, ONE_SHORT_TRY),
	);
	const matches = new Map<string, Required<Match>>();
	return names.flatMap((search): Array<Batch<Match>> => {
		const list = lists.get(search);
		if (!list) return [];
		const records = list.records.map((file) => {
			const match = matches.get(file.fields.sha256_hash) ?? { ...file, rules: [] };
			if (!match.rules.includes(search)) match.rules.push(search);
			matches.set(file.fields.sha256_hash, match);
			return match;
		});
		const createdAt = rules.find(({ fields }) => fields.rule_name === search)?.fields.time_stamp;
		return [{ ...list, search, createdAt, records: records.reverse() }];
	});
}

function searchOf(
	searchBy: string,
	searchTerm: string | undefined,
): Pick<Watch<Match>, 'subject' | 'fetch'> {
	const search = FILE_SEARCHES.find(({ key }) => key === searchBy);
	if (!search) return { subject: searchBy, fetch: matchesOfOwnRules };
	const term = textField(SEARCH_TERM, search.term).read(searchTerm, 'searchTerm');
	return {
		subject: `${searchBy} ${term}`,
		async fetch(client) {
			const list = await searchFiles(client, search.query, term, MAX_FILES);
			const rules = searchBy === 'rule' ? [term] : undefined;
			return oldestFirst({ ...list, records: list.records.map((file) => ({ ...file, rules })) });
		},
	};
}

export const newFileMatch = defineEvent({
	value: 'newFileMatch',
	name: 'New File Match',
	action: 'On new file match',
	description: 'A new file on YARAify matches a YARA rule, ClamAV signature or similarity hash',
	fields: {
		searchBy: choiceField<string>(
			{ displayName: 'Search By', default: 'rule', description: 'What the files must match' },
			[MY_RULES, ...FILE_SEARCHES.map(({ name, key }) => ({ name, value: key }))],
		),
		searchTerm: shownWhen(
			{ searchBy: FILE_SEARCHES.map(({ key }) => key) },
			textField(SEARCH_TERM, someText),
		),
		...outputFields(FILE_VIEW),
	},
	watch: ({ searchBy, searchTerm, ...choice }): Watch<Match> => ({
		...searchOf(searchBy, searchTerm),
		retention: { codec: TEXT_IDS, maxIds: 5000 },
		cap: MAX_FILES,
		idOf: ({ fields }) => fields.sha256_hash,
		lastSeenOf: ({ fields }) => fields.last_seen ?? fields.first_seen,
		prepare: () => ({
			toItems: (files) =>
				files.map((file) => ({
					...present(file, FILE_VIEW, choice),
					...(file.rules && { matched_rules: [...file.rules] }),
				})),
		}),
	}),
});
