import type { RawIoc } from '../../shared/services/threatFox/ioc';
import { MAX_IOCS } from '../../shared/services/threatFox/queries';
import { formatCount } from '../../shared/limits';
import type { Values } from '../../shared/fields/field';
import { filterIocs, filtersAnything, filtersField } from '../../shared/services/threatFox/filters';
import { iocOutputFields, presentIocs } from '../../shared/services/threatFox/output';
import type { Context, Result } from '../../shared/runtime/operation';
import { limitFields, RECORD_OUTPUTS, type LimitFields } from '../../shared/fields/output';

type IocListFields = typeof iocOutputFields & LimitFields & { filters: typeof filtersField };

/** An export covers the whole list, so it hides Return All and Limit. */
export function iocListFields(cap?: number): IocListFields {
	const limits = limitFields(cap, { output: RECORD_OUTPUTS.map(({ value }) => value) });
	return { ...iocOutputFields, ...limits, filters: filtersField };
}

export async function iocResults(
	iocs: RawIoc[],
	input: Values<IocListFields>,
	{ client }: Context,
	truncated = false,
): Promise<Result[]> {
	// Without a filter, a week of IOCs need not be shaped to give the first 50.
	const candidates = filtersAnything(input.filters) ? iocs : iocs.slice(0, input.limit);
	const kept = (await filterIocs(client, candidates, input.filters)).slice(0, input.limit);
	return presentIocs(kept, input, truncated).map((json) => ({ json }));
}

/** For the queries that take a limit. Filters come before Limit, so with any we ask for the most. */
export async function cappedIocResults(
	fetch: (limit: number) => Promise<RawIoc[]>,
	input: Values<IocListFields>,
	context: Context,
): Promise<Result[]> {
	const limit = filtersAnything(input.filters) ? undefined : input.limit;
	const iocs = await fetch(limit ?? MAX_IOCS);
	const truncated = limit === undefined && iocs.length >= MAX_IOCS;
	if (truncated) {
		context.host.logger.warn(
			`ThreatFox returned its maximum of ${formatCount(MAX_IOCS)} IOCs; there may be more`,
		);
	}
	return await iocResults(iocs, input, context, truncated);
}
