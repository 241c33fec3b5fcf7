import { switchField, type Values } from '../../shared/fields/field';
import { defineOperation, type Context, type Outcome } from '../../shared/runtime/operation';
import { branchField } from '../verdict/branches';
import { LookupBudget } from '../verdict/budget';
import { VERDICT_CAVEAT } from '../verdict/summaryMessage';
import { checkAll } from './checkAll';
import { deliver } from './deliver';
import { LOOK_UP_OPTIONS } from './options';
import { servicesField, servicesToAsk } from './services';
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
	const { options } = input;
	const candidates = await read(input, context);
	// Each value that the user names is looked up, but not every link that one of them carries.
	const named = candidates.isExtracted ? 0 : candidates.entries.length;
	const runBudget = await context.client.session.share(LookupBudget, () =>
		Promise.resolve(new LookupBudget(options.maxRunLookups)),
	);
	const checked = await checkAll(
		candidates,
		input,
		new LookupBudget(named + options.maxLookups, runBudget),
		context,
	);
	return deliver(checked, candidates, input, context);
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
