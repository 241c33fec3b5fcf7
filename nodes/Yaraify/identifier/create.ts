import { z } from 'zod';

import { parseAnswer } from '../../shared/api/answers';
import { defineOperation } from '../../shared/runtime/operation';
import { YARAIFY } from '../../shared/services/yaraify/service';

const withIdentifier = z.object({ identifier: z.string().min(1) });
const newIdentifier = z.union([
	withIdentifier,
	z.object({ data: withIdentifier }).transform(({ data }) => data),
]);

export const create = defineOperation({
	value: 'create',
	name: 'Create',
	action: 'Create identifier',
	description: 'Make a private identifier that groups scans. Whoever has it can list them.',
	query: 'generate_identifier',
	caveat: null,
	fields: {},
	run: async (_, { client, once }) => [
		{
			json: await once('create', () =>
				client.write(YARAIFY, { query: 'generate_identifier' }, (answer) =>
					parseAnswer(answer, newIdentifier),
				),
			),
		},
	],
});
