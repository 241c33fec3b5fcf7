import { defineOperation } from '../../shared/runtime/operation';
import { createIdentifier } from '../../shared/services/yaraify/queries/scans';

export const create = defineOperation({
	value: 'create',
	name: 'Create',
	action: 'Create identifier',
	description: 'Make a private identifier that groups scans. Whoever has it can list them.',
	query: 'generate_identifier',
	caveat: null,
	fields: {},
	run: async (_, { client, once }) => [
		{ json: await once('create', () => createIdentifier(client)) },
	],
});
