import { Failure } from '../../shared/base/failure';
import { choiceField } from '../../shared/fields/field';
import { describeIndicator } from '../../shared/indicators/parse/classify';
import { defineOperation } from '../../shared/runtime/operation';
import { mapInTurns } from '../../shared/base/turns';
import { CONTENT_SOURCES, contentFields, extractContent, throwFirstFailure } from './content';

export const extract = defineOperation({
	value: 'extract',
	name: 'Extract',
	action: 'Extract indicators from text',
	description:
		'Find addresses, domains, URLs, e-mail addresses and hashes in a text, an item or a mail, each once, without any request',
	query: 'none',
	fields: {
		source: choiceField(
			{ displayName: 'Source', default: 'text', description: 'What to search for indicators' },
			CONTENT_SOURCES,
		),
		...contentFields,
	},
	async run(input, context) {
		const entries = await extractContent(input, context);
		throwFirstFailure(entries, context);
		return await mapInTurns(entries, (entry) => {
			if (entry instanceof Failure) return entry;
			const json = describeIndicator(entry.indicator);
			return { json: input.source === 'text' ? json : { ...json, found_in: entry.foundIn } };
		});
	},
});
