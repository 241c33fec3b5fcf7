import { textField } from '../../shared/fields/field';
import { listFields } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { cappedResults } from '../../shared/services/feedResults';
import {
	FILE_SEARCHES,
	SEARCH_TERM,
	searchOperation,
} from '../../shared/services/yaraify/fileSearches';
import { MAX_FILES, searchFiles } from '../../shared/services/yaraify/queries/files';
import { FILE_VIEW } from '../../shared/services/yaraify/records/file';
import { YARAIFY } from '../../shared/services/yaraify/service';

export const searches = FILE_SEARCHES.map(({ key, name, noun, query, term }) =>
	defineOperation({
		value: searchOperation(key),
		name: `Search by ${name}`,
		action: `Search files by ${noun}`,
		description: `List up to 1,000 recent files that match this ${noun}`,
		query,
		fields: { searchTerm: textField(SEARCH_TERM, term), ...listFields(FILE_VIEW, MAX_FILES) },
		async run(input, { client }) {
			const files = await searchFiles(client, query, input.searchTerm, input.limit ?? MAX_FILES);
			return cappedResults(YARAIFY, FILE_VIEW, files, input, client);
		},
	}),
);
