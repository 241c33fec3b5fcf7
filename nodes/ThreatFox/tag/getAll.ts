import { TAG_VIEW } from '../../shared/api/records/reference';
import { allTags } from '../../shared/api/threatFox';
import { defineOperation } from '../../shared/operation/operation';
import { listFields, listResults } from '../../shared/operation/output';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many tags',
	description: 'List the tags in use, with when each was first and last seen',
	query: 'tag_list',
	fields: listFields(TAG_VIEW),
	run: async (input, { client }) => listResults(await allTags(client), TAG_VIEW, input),
});
