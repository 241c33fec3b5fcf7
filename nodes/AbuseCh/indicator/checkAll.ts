import { asFailure, Failure } from '../../shared/base/failure';
import { mapConcurrently } from '../../shared/base/turns';
import type { Context } from '../../shared/runtime/operation';
import type { LookupBudget } from '../verdict/budget';
import { checkerFor, type CheckOptions } from '../verdict/checker';
import { uncheckedReport, type Report } from '../verdict/report';
import type { Candidates, Candidate } from './sources/candidates';

export type Checked = Report | Failure;

/** A report or a failure for each entry, in their order, and then a report on each unopened file. */
export async function checkAll(
	{ entries, unchecked = [], isExtracted }: Candidates,
	{
		services,
		summarize,
		options,
	}: { services: string[]; summarize: boolean; options: CheckOptions },
	budget: LookupBudget,
	context: Context,
): Promise<Checked[]> {
	// In stop-on-error mode, one bad value of the user's stops the item before any request.
	const badValue = entries.find((entry) => entry instanceof Failure);
	if (badValue && !isExtracted && !context.continuesOnFail) throw badValue;

	const checker = await checkerFor(context.client, services, options);
	for (const entry of entries)
		if ('indicator' in entry && entry.isFile && !checker.isPrivate(entry.indicator))
			budget.allows(entry.indicator);
	const check = async (entry: Candidate): Promise<Report> => {
		if (entry instanceof Failure) throw entry;
		return await checker.check(entry, budget);
	};
	// In a summary, a hit on a later entry may yet make up for this one's failure.
	const checked = await mapConcurrently(entries, (entry) =>
		summarize ? check(entry).catch(asFailure) : context.attempt(() => check(entry)),
	);
	return checked.concat(unchecked.map(uncheckedReport));
}
