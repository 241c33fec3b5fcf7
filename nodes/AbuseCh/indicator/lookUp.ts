import { MAX_RESULTS } from '../../shared/base/limits';
import { numberField } from '../../shared/fields/field';
import { defineOperation } from '../../shared/runtime/operation';
import { Budget } from '../verdict/budget';
import {
	DEFAULT_MAX_LOOKUPS,
	rowOptions,
	searchIn,
	skipFields,
	summarizeField,
	verdictOptions,
} from '../verdict/options';
import { VERDICT_CAVEAT } from '../verdict/summaryMessage';
import { checkAll } from './checkAll';
import { deliver } from './deliver';
import { servicesField, servicesToAsk } from './services';
import {
	CONTENT_SOURCES,
	contentFields,
	sourceField,
	VALUE_SOURCES,
	valueFields,
} from './sources/fields';
import { read } from './sources/read';

const maxLookups = numberField(
	{
		displayName: 'Max Lookups',
		default: DEFAULT_MAX_LOOKUPS,
		description:
			'How many distinct hosts and hashes of one text, item or file are sent. The rest make the result incomplete.',
	},
	1,
	MAX_RESULTS,
);

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up indicators',
	description:
		'Get a verdict on addresses, domains, URLs, e-mail addresses and hashes, or on a whole alert, mail or file',
	query: 'search_ioc, search_hash, get_iocs, get_fplist, and the lookups of the other services',
	caveat: VERDICT_CAVEAT,
	fields: {
		source: sourceField([...VALUE_SOURCES, ...CONTENT_SOURCES]),
		...valueFields,
		...contentFields,
		services: servicesField,
		summarize: summarizeField(true),
	},
	options: { ...verdictOptions, ...rowOptions, searchIn, skipFields, maxLookups },
	check: ({ services, options }) => void servicesToAsk(services, options.searchIn),
	async run(input, context) {
		const { summarize, options } = input;
		const services = servicesToAsk(input.services, options.searchIn);
		// New keys after a spread would make V8 build a new class for each row.
		const settings = { services, summarize, sparesPopularHosts: true, ...options };
		const candidates = await read(input, context);
		// Each value that the user names is looked up, but not every link that one of them carries.
		const named = candidates.isExtracted ? 0 : candidates.entries.length;
		const budget = new Budget(
			options.searchIn === 'service' ? named + options.maxLookups : Infinity,
		);
		return deliver(
			await checkAll(candidates, settings, budget, context),
			candidates,
			settings,
			context,
		);
	},
});
