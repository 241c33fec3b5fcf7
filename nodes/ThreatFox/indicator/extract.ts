import { describeIndicator } from '../../shared/indicators/classify';
import { defineOperation } from '../../shared/operation/operation';
import { indicatorsInText } from './text';

export const extract = defineOperation({
	value: 'extract',
	name: 'Extract',
	action: 'Extract indicators from text',
	description:
		'Find addresses, domains, URLs, e-mail addresses and hashes, each once, without any request',
	query: 'none',
	fields: { text: indicatorsInText },
	run: ({ text }) =>
		Promise.resolve(text.map((indicator) => ({ json: describeIndicator(indicator) }))),
});
