import { describeIndicator } from '../../shared/indicators/parse/classify';
import { defineOperation } from '../../shared/runtime/operation';
import { freeTextField, indicatorsIn } from './text';

export const extract = defineOperation({
	value: 'extract',
	name: 'Extract',
	action: 'Extract indicators from text',
	description:
		'Find addresses, domains, URLs, e-mail addresses and hashes, each once, without any request',
	query: 'none',
	fields: { text: freeTextField },
	async run({ text }, context) {
		const indicators = await indicatorsIn(text, context);
		return indicators.map((indicator) => ({ json: describeIndicator(indicator) }));
	},
});
