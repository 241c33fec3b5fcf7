import type { Client } from '../api/client';
import { allOf, type Test } from '../fields/filters';
import { Allowlist } from '../indicators/match/allowlist';
import { subjectOf } from '../indicators/match/iocValue';
import type { Publisher } from '../lists/feed';
import { filterTest, type RecordFilters } from '../lists/filters';
import type { Listing } from '../policy/listing';
import { DEFAULT_RULES, Policy, type PolicyRules } from '../policy/policy';
import { falsePositiveCheck, type FalsePositiveCheck } from './hunting/queries';

/** The Filters of the services' own lists. A rule of the policy that the user has not added is absent. */
export interface FeedFilters extends RecordFilters {
	allowlist: Allowlist;
	minConfidence?: number;
	maxAgeDays?: number;
	excludePopular?: boolean;
	excludeCompromisedSites?: boolean;
	excludeFalsePositives?: boolean;
}

/** A list follows the policy unless a filter says otherwise. Records are all shown unless one does. */
function rulesOf(filters: FeedFilters, isList: boolean): PolicyRules {
	const { minConfidence, maxAgeDays } = isList
		? DEFAULT_RULES
		: { minConfidence: 0, maxAgeDays: 0 };
	return {
		minConfidence: filters.minConfidence ?? minConfidence,
		maxAgeDays: filters.maxAgeDays ?? maxAgeDays,
		includePopular: !(filters.excludePopular ?? isList),
		includeCompromisedSites: !(filters.excludeCompromisedSites ?? isList),
		allowlist: filters.allowlist,
	};
}

/** Fails, rather than let a record pass unchecked, when the false-positive list cannot be had. */
export async function policyOf(
	client: Client,
	filters: FeedFilters,
	isList: boolean,
): Promise<Policy> {
	const check = await removalsFor(client, filters, isList);
	return new Policy(rulesOf(filters, isList), client.credential, check?.index);
}

export async function removalsFor(
	client: Client,
	{ excludeFalsePositives }: FeedFilters,
	isList: boolean,
): Promise<FalsePositiveCheck | undefined> {
	return (excludeFalsePositives ?? isList) ? await falsePositiveCheck(client) : undefined;
}

/** As a filter, Max Age also holds for what never ages. */
export function kindTest(filters: FeedFilters): Test<Listing> {
	return filterTest({ ...filters, seenWithinDays: filters.maxAgeDays });
}

function hasRules(filters: FeedFilters): boolean {
	const { minConfidence, excludePopular, excludeCompromisedSites, excludeFalsePositives } = filters;
	const rules = [minConfidence, excludePopular, excludeCompromisedSites, excludeFalsePositives];
	return rules.some(Boolean) || !filters.allowlist.isEmpty;
}

export function filtersAnything(filters: FeedFilters): boolean {
	return hasRules(filters) || kindTest(filters) !== false;
}

/** For a query that takes a limit. Filters come before Limit, so with any we ask for the most. */
export function limitToAsk(input: { filters: FeedFilters; limit?: number }, cap: number): number {
	return filtersAnything(input.filters) ? cap : (input.limit ?? cap);
}

/** For an output that shows records. */
export async function recordTest(
	{ name }: Publisher,
	client: Client,
	filters: FeedFilters,
): Promise<Test<Listing>> {
	if (!hasRules(filters)) return kindTest(filters);
	const policy = await policyOf(client, filters, false);
	const passesRules = (record: Listing): boolean => {
		const subject = subjectOf(record.ioc);
		const isRemoved = policy.falsePositives?.cancelling(name, subject, record.first_seen);
		return !isRemoved && !filters.allowlist.has(subject) && !policy.unfitnessOf(record, subject);
	};
	return allOf([kindTest(filters), passesRules]);
}
