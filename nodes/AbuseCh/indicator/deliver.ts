import type { IDataObject } from 'n8n-workflow';

import { Failure, toErrorJson } from '../../shared/base/failure';
import type { Result } from '../../shared/fields/output';
import type { Context, Outcome } from '../../shared/runtime/operation';
import { worstOf } from '../verdict/assessment';
import { outputFor } from '../verdict/branches';
import { isComplete, type Report } from '../verdict/report';
import { summarize } from '../verdict/summary';
import type { LookUpInput } from './lookUp';
import type { Candidates } from './sources/candidates';
import { withValueAt } from './sources/itemFields';

const ARRAY_HINT =
	'An item had several fields or values, so it got an array, which an IF node on "found" does not match. Switch on One Result per Item to give every item the same shape.';

type Checked = Report | Failure;

const isFailure = (checked: Checked): checked is Failure => checked instanceof Failure;
const isReport = (checked: Checked): checked is Report => !isFailure(checked);

function intoItem({ item }: Context, path: string, value: IDataObject[string]): Result {
	const { json, binary } = item.data;
	return { json: withValueAt(json, path, value), ...(binary && { binary }) };
}

function outputOfAll(all: Checked[]): number {
	const verdict = worstOf(all.filter(isReport).map(({ result }) => result.verdict));
	const isAllChecked = all.every((checked) => isReport(checked) && isComplete(checked));
	return outputFor(verdict ?? 'no_indicators', isAllChecked);
}

export function asSummary(
	all: Checked[],
	{ unchecked = [] }: Candidates,
	{ branch, options: { searchIn, onlyFound, outputField } }: LookUpInput,
	context: Context,
): Outcome[] {
	const [reports, failures] = [all.filter(isReport), all.filter(isFailure)];
	// A part that was not checked must never pass as not listed.
	if (failures.length > 0 && !reports.some(({ result }) => result.found)) {
		const first = failures.find(({ kind }) => kind !== 'stopped') ?? failures[0];
		throw first.amend({ failed: failures.length });
	}
	const summary = summarize(reports, failures, unchecked, searchIn);
	if (onlyFound && !summary.found && summary.counts.incomplete === 0) return [];
	const result = outputField ? intoItem(context, outputField, summary) : { json: summary };
	return [branch ? { ...result, output: outputFor(summary.verdict, summary.complete) } : result];
}

export function asResults(
	all: Checked[],
	{ isList, isSplit }: Candidates,
	{ branch, options: { onlyFound, outputField } }: LookUpInput,
	context: Context,
): Outcome[] {
	const kept = all.filter(
		(checked) =>
			!onlyFound || isFailure(checked) || ['listed', 'incomplete'].includes(checked.result.verdict),
	);
	const routed = (result: Result, about: Checked[]): Outcome =>
		branch ? { ...result, output: outputOfAll(about) } : result;
	if (!outputField)
		return kept.map((one) => (isFailure(one) ? one : routed({ json: one.result }, [one])));
	if (isSplit) context.hint(ARRAY_HINT);
	// With no result at all, the item belongs on the error output.
	if (all.length > 0 && all.every(isFailure)) return [all[0]];
	const values = kept.map((checked) =>
		isFailure(checked) ? toErrorJson(checked) : checked.result,
	);
	if (values.length === 0 && onlyFound) return [];
	// A row whose value was skipped stays in the data.
	return [routed(intoItem(context, outputField, isList ? values : (values.at(0) ?? null)), all)];
}
