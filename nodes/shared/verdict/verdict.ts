import type { IDataObject } from 'n8n-workflow';

import type { FalsePositive } from '../services/hunting/falsePositive';
import { IOC_VIEW, shapeIoc, type Ioc, type RawIoc } from '../services/threatFox/ioc';
import { SCAN_VIEW, type Scan } from '../services/yaraify/records/scan';
import { describeIndicator, type Indicator } from '../indicators/parse/classify';
import { simplify } from '../fields/output';
import type { Evidence } from './evidence';

type Verdict = 'private' | 'listed' | 'false_positive' | 'related' | 'not_listed';

interface Findings {
	matches: Ioc[];
	related: Ioc[];
	falsePositive?: FalsePositive;
}

/** These flag packers, adware and oddities, and match many harmless files. */
const WEAK_SIGNATURE = /^(PUA|Heuristics)\./i;

// A popular host's IOCs come up for each of its URLs, so each is shaped only once.
const shaped = new WeakMap<RawIoc, Ioc>();

function shapeOnce(raw: RawIoc): Ioc {
	const ioc = shaped.get(raw) ?? shapeIoc(raw).fields;
	shaped.set(raw, ioc);
	return ioc;
}

function sift(indicator: Indicator, { iocs, tiedToSample, falsePositives }: Evidence): Findings {
	const taken = new Set<string>();
	const untaken = (list: RawIoc[]): Ioc[] =>
		list.map(shapeOnce).filter(({ id }) => !taken.has(id) && taken.add(id));
	const covering = untaken([...iocs.covering(indicator), ...tiedToSample]);
	const stands = (ioc: Ioc): boolean => !falsePositives?.cancelling(ioc);
	const cancelled = covering.find((ioc) => !stands(ioc));
	return {
		matches: covering.filter(stands),
		related: untaken(iocs.near(indicator)).filter(stands),
		// A removal of something else, such as a URL's domain, shows only where it took a match away.
		falsePositive:
			falsePositives?.entryFor(indicator) ??
			(cancelled && indicator.host ? falsePositives?.cancelling(cancelled) : undefined),
	};
}

function verdictOn({ matches, related, falsePositive }: Findings, scan: Scan | undefined): Verdict {
	const detected = scan?.clamav_matches?.some((signature) => !WEAK_SIGNATURE.test(signature));
	if (matches.length > 0 || detected) return 'listed';
	if (falsePositive) return 'false_positive';
	return related.length > 0 || scan?.matched ? 'related' : 'not_listed';
}

function distinct<T>(values: Array<T | null>): T[] {
	return [...new Set(values.filter((value) => value !== null))];
}

function report(
	indicator: Indicator,
	verdict: Verdict,
	{ matches, related, falsePositive }: Findings,
): IDataObject {
	return {
		...describeIndicator(indicator),
		verdict,
		found: verdict === 'listed',
		malware: distinct(matches.map((ioc) => ioc.malware)),
		threat_types: distinct(matches.map((ioc) => ioc.threat_type)),
		confidence_level:
			distinct(matches.map((ioc) => ioc.confidence_level))
				.sort((a, b) => a - b)
				.at(-1) ?? null,
		first_seen:
			distinct(matches.map((ioc) => ioc.first_seen))
				.sort()
				.at(0) ?? null,
		last_seen:
			distinct(matches.map((ioc) => ioc.last_seen))
				.sort()
				.at(-1) ?? null,
		tags: distinct(matches.flatMap((ioc) => ioc.tags)),
		matches: matches.map((ioc) => simplify(ioc, IOC_VIEW)),
		related: related.map((ioc) => simplify(ioc, IOC_VIEW)),
		// A copy, since the list is kept for other executions.
		false_positive: falsePositive ? { ...falsePositive } : null,
	};
}

/** Without evidence, the indicator was private and nothing was asked. */
export function judgeIndicator(
	indicator: Indicator,
	evidence: Evidence | undefined,
	withYaraify: boolean,
): IDataObject {
	const findings = evidence ? sift(indicator, evidence) : { matches: [], related: [] };
	const scan = evidence?.scan;
	const result = report(indicator, evidence ? verdictOn(findings, scan) : 'private', findings);
	if (!withYaraify) return result;
	const yaraify = scan ? { found: true, ...simplify(scan, SCAN_VIEW) } : { found: false };
	return { ...result, yaraify: indicator.host ? null : yaraify };
}
