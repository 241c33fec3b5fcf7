import type { IDataObject } from 'n8n-workflow';

import { distinct } from '../../shared/base/distinct';
import { toErrorJson, type Failure } from '../../shared/base/failure';
import { joinCaveats } from '../../shared/base/records';
import { describeIndicator, type Indicator } from '../../shared/indicators/parse/classify';
import { spanOf, type Span } from '../../shared/policy/listing';
import type { Assessment, UncheckedReason, Verdict } from './assessment';
import { PAST_RUN_BUDGET } from './budget';
import { NO_CONNECTION, type Connection } from './direction';
import type { EvidenceSource, Hit } from './evidence';
import type { Finding } from './judge';

/** How many related records a URL or an e-mail address shows. A shared host can have thousands. */
const MAX_RELATED = 20;

/** A file or an indicator that was not checked. */
export type Unchecked = { name: string; reason: UncheckedReason };

export type LookUpResult = IDataObject &
	Connection & {
		/** Null for a file that could not be opened. */
		indicator: string | null;
		verdict: Verdict;
		reason: NonNullable<Assessment['reason']> | null;
		found: boolean;
		listed_by: string[];
		sources: string[];
		malware: string[];
		confidence_level: number | null;
		found_in: string[];
		target: string | null;
	};

/** One indicator's result, and what the summary needs to know about it. */
export interface Report {
	result: LookUpResult;
	/** The records that decided the verdict. */
	hits: Hit[];
	/** The value that they are about: the indicator, or a layer under a rewritten link. */
	subject: string;
	findings: Finding[];
	/** Of the services that failed although another lists it. */
	failures: Failure[];
	unchecked?: Unchecked;
	isPastBudget?: boolean;
}

type Sightings = Span & { malware: string[]; threat_types: string[]; is_compromised: boolean };

/** What several records say together. */
export function sightingsOf(hits: Hit[]): Sightings {
	return {
		malware: distinct(hits.map((hit) => hit.malware)),
		threat_types: distinct(hits.map((hit) => hit.threat_type)),
		...spanOf(hits),
		is_compromised: hits.some((hit) => hit.is_compromised),
	};
}

const NO_SIGHTINGS = sightingsOf([]);

/** A source that failed has null in each of its keys, so that it cannot pass for a miss. */
function keysOf(
	source: EvidenceSource,
	indicator: Indicator,
	{ findings, failures }: Assessment,
): IDataObject {
	const finding = findings.find((own) => own.source === source);
	const { listed = [], related = [], details } = finding ?? {};
	const shown = ['url', 'email'].includes(indicator.type) ? related.slice(0, MAX_RELATED) : related;
	const recordsOf = (hits: Hit[]): unknown[] => hits.map(({ record }) => record);
	const keys = source.show(
		{ listed: recordsOf(listed), related: recordsOf(shown), relatedCount: related.length, details },
		indicator,
	);
	const hasFailed = listed.length === 0 && failures.some((failed) => failed.source === source);
	return hasFailed ? Object.fromEntries(Object.keys(keys).map((key) => [key, null])) : keys;
}

/** What a reader must know about how far these answers can be trusted. */
export function caveatOf(reports: Array<Pick<Report, 'findings' | 'isPastBudget'>>): string | null {
	const caveats = reports.flatMap(({ findings, isPastBudget }) => [
		isPastBudget ? PAST_RUN_BUDGET : undefined,
		...findings.map(({ caveat }) => caveat),
	]);
	return joinCaveats(caveats) ?? null;
}

/** Whether every service has answered, from a list that is up to date. */
export function isComplete({ findings, failures, unchecked }: Report): boolean {
	return !unchecked && failures.length === 0 && findings.every(({ caveat }) => !caveat);
}

export function report(
	indicator: Indicator,
	assessment: Assessment,
	sources: EvidenceSource[],
	place: Connection & Pick<LookUpResult, 'found_in' | 'target'>,
): Report {
	const { subject, verdict, reason = null, omitted, findings, removal, isPastBudget } = assessment;
	const listing = findings.filter((finding) => finding.listed.length > 0);
	const listed = listing.flatMap((finding) => finding.listed);
	const seen = listed.length > 0 ? sightingsOf(listed) : NO_SIGHTINGS;
	const failures = assessment.failures.map(({ failure }) =>
		failure.amend({ indicator: indicator.value }),
	);
	const { defanged, type } = describeIndicator(indicator);
	const result: LookUpResult = {
		indicator: indicator.value,
		defanged,
		type,
		// A URL is never widened to its host.
		host: ['url', 'email'].includes(type) ? null : (indicator.host ?? null),
		verdict,
		reason,
		found: verdict === 'listed',
		listed_by: listing.map(({ source }) => source.key),
		sources: findings.map(({ source }) => source.key),
		// Named one by one, since a spread here would slow a long list.
		found_in: place.found_in,
		target: place.target,
		direction: place.direction,
		asset: place.asset,
		malware: seen.malware,
		threat_types: seen.threat_types,
		confidence_level: seen.confidence_level,
		first_seen: seen.first_seen,
		last_seen: seen.last_seen,
		is_compromised: seen.is_compromised,
		tags: distinct(listed.flatMap((hit) => hit.tags)),
		false_positive: removal ?? null,
		errors: failures.map(toErrorJson),
	};
	for (const source of sources) Object.assign(result, keysOf(source, indicator, assessment));
	const caveat = caveatOf([{ findings, isPastBudget }]);
	if (caveat) result.caveat = caveat;
	const closest = (): Hit[] =>
		findings.flatMap(({ closest }) => (closest?.reason === reason ? closest.hit : []));
	return {
		result,
		hits: verdict === 'related' ? closest() : listed,
		subject: subject.value,
		findings,
		failures,
		unchecked: omitted && { name: indicator.value, reason: omitted },
		isPastBudget,
	};
}

/** For a file, or a part of one, that could not be opened. */
export function uncheckedReport(unchecked: Unchecked): Report {
	const { name, reason } = unchecked;
	const result: LookUpResult = {
		...{ indicator: null, defanged: null, type: null, verdict: 'incomplete', reason, found: false },
		...{ host: null, listed_by: [], sources: [], found_in: [name], target: null },
		...NO_CONNECTION,
		...NO_SIGHTINGS,
		...{ tags: [], false_positive: null, errors: [] },
	};
	return { result, hits: [], subject: name, findings: [], failures: [], unchecked };
}
