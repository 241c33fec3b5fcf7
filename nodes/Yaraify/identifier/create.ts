import { createIdentifier } from '../../shared/services/yaraify/queries/scans';
import { defineOperation } from '../../shared/runtime/operation';

export const create = defineOperation({
	value: 'create',
	name: 'Create',
	action: 'Create identifier',
	description: 'Make a private identifier that groups scans. Whoever has it can list them.',
	query: 'generate_identifier',
	fields: {},
	run: async (_, { client, once }) => [
		{ json: await once('create', () => createIdentifier(client)) },
	],
});
