import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import { Failure, toErrorJson } from '../../shared/base/failure';
import { switchField } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { defineOperation, type Outcome } from '../../shared/runtime/operation';
import { mapConcurrently } from '../../shared/base/turns';
import { summarize } from '../../shared/verdict/summary';
import type { Report } from '../../shared/verdict/report';
import { checkerFor } from './checker';
import { throwFirstFailure } from './content';
import { withValueAt } from './itemFields';
import { lookUpOptions } from './lookUpOptions';
import { candidatesOf } from './source';
import { sourceFields } from './sourceFields';

const ARRAY_HINT =
	'An item had several fields or values, so it got an array, which an IF node on "found" does not match. Switch on One Result per Item to give every item the same shape.';

type Checked = Report | Failure;

interface Delivery {
	item: INodeExecutionData;
	onlyFound: boolean;
	outputField: string | undefined;
}

const isFailure = (checked: Checked): checked is Failure => checked instanceof Failure;

function intoItem(
	{ json, binary }: INodeExecutionData,
	path: string,
	value: IDataObject[string],
): Result {
	return { json: withValueAt(json, path, value), ...(binary && { binary }) };
}

function asSummary(
	all: Checked[],
	asked: string[],
	{ item, onlyFound, outputField }: Delivery,
): Outcome[] {
	const failures = all.filter(isFailure);
	const summary = summarize(
		all.filter((checked): checked is Report => !isFailure(checked)),
		failures,
		asked,
	);
	// A part that was not checked must never pass as not listed.
	if (failures.length > 0 && !summary.found)
		return [failures[0].amend({ failed: failures.length })];
	if (onlyFound && !summary.found) return [];
	return [outputField ? intoItem(item, outputField, summary) : { json: summary }];
}

function asResults(
	all: Checked[],
	isList: boolean,
	{ item, onlyFound, outputField }: Delivery,
): Outcome[] {
	const kept = all.filter((checked) => !onlyFound || isFailure(checked) || checked.result.found);
	if (!outputField)
		return kept.map((checked) => (isFailure(checked) ? checked : { json: checked.result }));
	// With no result at all, the item belongs on the error output.
	if (all.length > 0 && all.every(isFailure)) return [all[0]];
	const values = kept.map((checked) =>
		isFailure(checked) ? toErrorJson(checked) : checked.result,
	);
	if (values.length === 0 && onlyFound) return [];
	// A row whose value was skipped stays in the data.
	return [intoItem(item, outputField, isList ? values : (values.at(0) ?? null))];
}

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up indicators',
	description:
		'Get a verdict on each address, domain, URL, e-mail address or hash: listed, related, false_positive, not_listed or private. Not listed does not mean safe.',
	query: 'search_ioc, search_hash, get_iocs, get_fplist, and the lookups of the other services',
	fields: {
		...sourceFields,
		summarize: switchField({
			displayName: 'One Result per Item',
			description:
				'Whether to give one verdict and a message ready to post for each input item, instead of a result for each indicator',
		}),
	},
	options: lookUpOptions,
	async run(input, context) {
		const { entries, isList, isSplit } = await candidatesOf(input, context);
		throwFirstFailure(entries, context);
		const checker = checkerFor(context.client, input.options);
		const checked = await mapConcurrently(entries, async (entry) =>
			entry instanceof Failure ? entry : await context.attempt(() => checker.check(entry)),
		);
		const delivery = { ...input.options, item: context.item.data };
		if (input.summarize) return asSummary(checked, checker.asked, delivery);
		if (isSplit && delivery.outputField) context.hint(ARRAY_HINT);
		return asResults(checked, isList, delivery);
	},
});
