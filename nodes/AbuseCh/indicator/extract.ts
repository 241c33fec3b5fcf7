import { defineOperation } from '../../shared/runtime/operation';
import { skipFields } from '../verdict/options';
import { uncheckedReport } from '../verdict/report';
import { EXTRACT, extractResults } from './extractResults';
import { CONTENT_SOURCES, contentFields, sourceField } from './sources/fields';
import { read } from './sources/read';

export const extract = defineOperation({
	...EXTRACT,
	caveat: 'These indicators were only found in the input. None was checked against abuse.ch.',
	fields: { source: sourceField(CONTENT_SOURCES), ...contentFields },
	options: { skipFields },
	async run(input, context) {
		const candidates = await read(input, context);
		const unopened = (candidates.unchecked ?? []).map((part) => {
			const { indicator, defanged, type, verdict, reason, found_in } = uncheckedReport(part).result;
			return { json: { indicator, defanged, type, verdict, reason, found_in } };
		});
		return [...(await extractResults(candidates, input.source, context)), ...unopened];
	},
});
