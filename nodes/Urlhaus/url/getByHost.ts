import { textField } from '../../shared/fields/field';
import { pastedText } from '../../shared/fields/identifiers';
import { classify } from '../../shared/indicators/parse/classify';
import { urlsBy } from '../../shared/services/urlhaus/queries';
import { MAX_HOST_URLS } from '../../shared/services/urlhaus/service';
import { urlListFields, urlResults } from './list';
import { defineOperation } from '../../shared/runtime/operation';

const host = pastedText
	.transform((text) => classify(text)?.host ?? '')
	.refine((name) => /^[^:]+$/.test(name), 'must be a domain or an IPv4 address');

export const getByHost = defineOperation({
	value: 'getByHost',
	name: 'Get by Host',
	action: 'Get URLs by host',
	description:
		'List the newest 100 malware URLs on a domain or address. Popular sites have some too, so this is no verdict on the host.',
	query: 'host/',
	fields: {
		host: textField(
			{
				displayName: 'Host',
				placeholder: 'e.g. bad.example',
				description: 'A domain or an IPv4 address. Of a URL, only the host is sent.',
			},
			host,
		),
		...urlListFields(MAX_HOST_URLS),
	},
	run: async (input, context) =>
		urlResults(await urlsBy(context.client, 'host', input.host), input, context),
});
