import { Allowlist } from '../indicators/match/allowlist';
import type { HostSet } from '../indicators/match/hostSet';
import { badInput, describeValue, field, nameList, type Field } from './field';
import { allowlistField, watchlistField } from './indicatorFields';
import { isExpression } from './parameters';

export const FILTERS = { displayName: 'Filters', placeholder: 'Add filter' };

/** `false` for a filter that is off. */
export type Test<T> = ((record: T) => boolean) | false;

/**
 * For a filter that keeps only what it names, and is off when empty. An expression that finds
 * nothing would then let everything pass. An AI agent leaves a filter empty on purpose.
 */
export function includeFilter<T extends string[] | HostSet>(filter: Field<T>): Field<T> {
	const read = (value: unknown, name: string, saved?: unknown): T => {
		const named = filter.read(value, name, saved);
		const isEmpty = Array.isArray(named) ? named.length === 0 : named.isEmpty;
		// A blank Watchlist would pass every record off as the user's own.
		const isOff = isExpression(saved) ? /\$fromAI\(/i.test(saved) : Array.isArray(named);
		if (!isEmpty || isOff) return named;
		throw badInput(filter.property.displayName, name, 'lacks a value', describeValue(undefined));
	};
	return { ...filter, read };
}

export function namesFilter(
	displayName: string,
	placeholder: string,
	description: string,
): Field<string[]> {
	const names = nameList.transform((list) => list.map((name) => name.toLowerCase()));
	return includeFilter(
		field({ displayName, type: 'string', default: '', placeholder, description }, names),
	);
}

export function hostFilters(records: string): {
	allowlist: Field<Allowlist>;
	watchlist: Field<HostSet>;
} {
	const hosts = `${records} on these domains (with their subdomains), addresses and CIDR ranges`;
	return {
		allowlist: allowlistField(`Leave out ${hosts}`),
		watchlist: includeFilter(watchlistField(`Keep only ${hosts}`)),
	};
}

/** One test for all of them; `false` when none is on. */
export function allOf<T>(tests: Array<Test<T>>): Test<T> {
	const active = tests.filter((test) => test !== false);
	return active.length > 0 && ((record) => active.every((test) => test(record)));
}
