import { hashField } from '../../shared/fields/identifiers';
import { foundOrNot, outputFields } from '../../shared/fields/output';
import { payloadByHash } from '../../shared/services/urlhaus/queries';
import { PAYLOAD_VIEW } from '../../shared/services/urlhaus/records';
import { defineOperation } from '../../shared/runtime/operation';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get payload',
	description:
		'Fetch a file that a listed URL served, by its hash. Without a signature it may be harmless, such as an error page.',
	query: 'payload/',
	fields: { hash: hashField(['md5', 'sha256']), ...outputFields(PAYLOAD_VIEW) },
	run: async (input, { client }) =>
		foundOrNot(await payloadByHash(client, input.hash), PAYLOAD_VIEW, input, { hash: input.hash }),
});
