import { asFailure, Failure } from '../../shared/base/failure';
import { mapConcurrently } from '../../shared/base/turns';
import { switchField, type Values } from '../../shared/fields/field';
import { defineOperation, type Context, type Outcome } from '../../shared/runtime/operation';
import { branchField } from '../verdict/branches';
import { LookupBudget } from '../verdict/budget';
import { checkerFor } from '../verdict/checker';
import { uncheckedReport, type Report } from '../verdict/report';
import { VERDICT_CAVEAT } from '../verdict/summaryMessage';
import { asResults, asSummary } from './deliver';
import { LOOK_UP_OPTIONS } from './options';
import { servicesField, servicesToAsk } from './services';
import type { Candidate } from './sources/candidates';
import {
	CONTENT_SOURCES,
	contentFields,
	sourceField,
	VALUE_SOURCES,
	valueFields,
} from './sources/fields';
import { read } from './sources/read';

export const LOOK_UP_FIELDS = {
	source: sourceField([...VALUE_SOURCES, ...CONTENT_SOURCES]),
	...valueFields,
	...contentFields,
	services: servicesField,
	summarize: switchField({
		displayName: 'One Result per Item',
		default: true,
		description:
			'Whether to give one verdict and a message ready to post for each input item, instead of a result for each indicator',
	}),
	branch: branchField,
};

export type LookUpInput = Values<typeof LOOK_UP_FIELDS> & {
	options: Values<typeof LOOK_UP_OPTIONS>;
};

/** Asks every one of `services`. */
export async function lookUpItem(input: LookUpInput, context: Context): Promise<Outcome[]> {
	const { services, summarize, options } = input;
	const candidates = await read(input, context);
	const { entries, unchecked = [], isExtracted } = candidates;
	// In stop-on-error mode, one bad value of the user's stops the item before any request.
	const badValue = entries.find((entry) => entry instanceof Failure);
	if (badValue && !isExtracted && !context.continuesOnFail) throw badValue;

	const checker = await checkerFor(context.client, services, options);
	const runBudget = await context.client.session.share(LookupBudget, () =>
		Promise.resolve(new LookupBudget(options.maxRunLookups)),
	);
	// Each value that the user names is looked up, but not every link that one of them carries.
	const named = isExtracted ? 0 : entries.length;
	const budget = new LookupBudget(named + options.maxLookups, runBudget);
	// The files' own hashes get their share of it first.
	for (const entry of entries)
		if ('indicator' in entry && entry.isFile && !checker.policy.exemptionOf(entry.indicator))
			budget.allows(entry.indicator);

	const check = (entry: Candidate): Promise<Report> =>
		entry instanceof Failure ? Promise.reject(entry) : checker.check(entry, budget);
	// In a summary, a hit on a later entry may yet make up for this one's failure.
	const checked = await mapConcurrently(entries, (entry) =>
		summarize ? check(entry).catch(asFailure) : context.attempt(() => check(entry)),
	);
	const deliver = summarize ? asSummary : asResults;
	return deliver(checked.concat(unchecked.map(uncheckedReport)), candidates, input, context);
}

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up indicators',
	description:
		'Get a verdict on addresses, domains, URLs, e-mail addresses and hashes, or on a whole alert, mail or file',
	query: 'search_ioc, search_hash, get_iocs, get_fplist, and the lookups of the other services',
	caveat: VERDICT_CAVEAT,
	fields: LOOK_UP_FIELDS,
	options: LOOK_UP_OPTIONS,
	check: ({ services, options }) => void servicesToAsk(services, options.searchIn),
	run: (input, context) =>
		lookUpItem(
			{ ...input, services: servicesToAsk(input.services, input.options.searchIn) },
			context,
		),
});
