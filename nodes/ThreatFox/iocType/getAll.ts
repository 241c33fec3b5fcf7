import { IOC_TYPE_VIEW } from '../../shared/services/threatFox/reference';
import { allIocTypes } from '../../shared/services/threatFox/queries';
import { defineOperation } from '../../shared/runtime/operation';
import { listFields, listResults } from '../../shared/fields/output';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOC types',
	description: 'List the pairs of threat type and IOC type that can be submitted',
	query: 'types',
	fields: listFields(IOC_TYPE_VIEW),
	run: async (input, { client }) => listResults(await allIocTypes(client), IOC_TYPE_VIEW, input),
});
