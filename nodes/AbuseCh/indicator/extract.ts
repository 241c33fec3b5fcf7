import { Failure } from '../../shared/base/failure';
import { mapInTurns } from '../../shared/base/turns';
import { describeIndicator } from '../../shared/indicators/parse/classify';
import { passwords } from '../../shared/fields/passwords';
import { defineOperation } from '../../shared/runtime/operation';
import { uncheckedReport } from '../verdict/report';
import { skipFields } from './options';
import { CONTENT_SOURCES, contentFields, sourceField } from './sources/fields';
import { read } from './sources/read';

export const extract = defineOperation({
	value: 'extract',
	name: 'Extract',
	action: 'Extract indicators',
	description:
		'Find addresses, domains, URLs, e-mail addresses and hashes, each once, without any request',
	query: 'none',
	caveat: 'These indicators were only found in the input. None was checked against abuse.ch.',
	fields: { source: sourceField(CONTENT_SOURCES), ...contentFields },
	options: { passwords, skipFields },
	async run(input, context) {
		const { entries, unchecked = [] } = await read(input, context);
		const found = await mapInTurns(entries, (entry) => {
			if (entry instanceof Failure) {
				if (context.continuesOnFail) return entry;
				throw entry;
			}
			const json = describeIndicator(entry.indicator);
			return { json: input.source === 'text' ? json : { ...json, found_in: entry.foundIn } };
		});
		const unopened = unchecked.map((part) => {
			const { indicator, defanged, type, verdict, reason, found_in } = uncheckedReport(part).result;
			return { json: { indicator, defanged, type, verdict, reason, found_in } };
		});
		return [...found, ...unopened];
	},
});
