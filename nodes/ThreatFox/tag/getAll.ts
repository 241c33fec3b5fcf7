import { TAG_VIEW } from '../../shared/services/threatFox/reference';
import { allTags } from '../../shared/services/threatFox/queries';
import { defineOperation } from '../../shared/runtime/operation';
import { listFields, listResults } from '../../shared/fields/output';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many tags',
	description: 'List the tags in use, with when each was first and last seen',
	query: 'tag_list',
	fields: listFields(TAG_VIEW),
	run: async (input, { client }) => listResults(await allTags(client), TAG_VIEW, input),
});
