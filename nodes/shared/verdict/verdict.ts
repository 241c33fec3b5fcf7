import type { IDataObject } from 'n8n-workflow';

import type { FalsePositiveIndex, Removal } from '../indicators/match/falsePositives';
import { describeIndicator, type Indicator } from '../indicators/parse/classify';
import {
	distinctHits,
	newestFirst,
	NOTHING,
	type EvidenceSource,
	type Finding,
	type Hit,
} from './evidence';

/** The worst first. */
export const VERDICTS = ['listed', 'related', 'false_positive', 'not_listed', 'private'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What the sources have on one indicator, or on one layer of a rewritten link. */
export interface Assessment {
	/** Of a rewritten link, the innermost layer that has its verdict. */
	subject: Indicator;
	verdict: Verdict;
	/** In the order of the sources. Empty when nothing was asked. */
	findings: Finding[];
	removal?: Removal;
}

export function worstOf(verdicts: Verdict[]): Verdict | undefined {
	return VERDICTS.find((verdict) => verdicts.includes(verdict));
}

export function assess(
	indicator: Indicator,
	findings: Finding[],
	falsePositives: FalsePositiveIndex | undefined,
): Assessment {
	// A removal of something else, such as a URL's domain, shows only where it took a listing away.
	const removal =
		falsePositives?.entryFor(indicator) ??
		findings.find(({ cancelledBy }) => cancelledBy)?.cancelledBy;
	const verdictOn = (): Verdict => {
		if (findings.some(({ listed }) => listed.length > 0)) return 'listed';
		// That abuse.ch cleared this very value says more than that something near it is listed.
		if (removal && !findings.some(({ stillReported }) => stillReported)) return 'false_positive';
		return findings.some(({ related }) => related.length > 0) ? 'related' : 'not_listed';
	};
	return { subject: indicator, verdict: verdictOn(), findings, removal };
}

/** A rewritten link and its targets, outermost first, as one. */
export function combine(layers: Assessment[], sources: EvidenceSource[]): Assessment {
	const inside = layers.toReversed();
	const findings = sources.map((_, at): Finding => {
		const all = inside.map((layer) => layer.findings.at(at) ?? NOTHING);
		const listed = distinctHits(all.flatMap((finding) => finding.listed));
		const related = distinctHits(
			all.flatMap((finding) => finding.related),
			listed,
		);
		return {
			listed,
			related: newestFirst(related),
			details: all.find(({ details }) => details)?.details,
			caveat: all.find(({ caveat }) => caveat)?.caveat,
		};
	});
	const worst = worstOf(layers.map(({ verdict }) => verdict));
	const [{ subject, verdict }] = inside.filter((layer) => layer.verdict === worst);
	return {
		subject,
		verdict,
		findings,
		removal: inside.find(({ removal }) => removal)?.removal,
	};
}

export function distinct<T>(values: Array<T | null>): T[] {
	return values.length === 0 ? [] : [...new Set(values.filter((value) => value !== null))];
}

export function highest(levels: Array<number | null>): number | null {
	return levels.reduce(
		(most, level) => (level !== null && level >= (most ?? level) ? level : most),
		null,
	);
}

export type LookUpResult = IDataObject & {
	indicator: string;
	verdict: Verdict;
	found: boolean;
	listed_by: string[];
	malware: string[];
	confidence_level: number | null;
	found_in: string[];
	target: string | null;
};

/** One indicator's result, and the hits that decided it. */
export interface Report {
	result: LookUpResult;
	hits: Hit[];
	/** The value that they are about: the indicator, or a layer under a rewritten link. */
	subject: string;
	caveats: string[];
}

export function report(
	indicator: Indicator,
	{ subject, verdict, findings, removal }: Assessment,
	sources: EvidenceSource[],
	{ foundIn, target }: { foundIn: string[]; target?: Indicator },
): Report {
	const isListed = verdict === 'listed';
	const listed = isListed ? findings.flatMap((finding) => finding.listed) : [];
	const { defanged, type } = describeIndicator(indicator);
	const result: LookUpResult = {
		indicator: indicator.value,
		defanged,
		type,
		verdict,
		found: isListed,
		listed_by: isListed
			? sources.filter((_, at) => findings[at].listed.length > 0).map(({ key }) => key)
			: [],
		found_in: foundIn,
		target: target?.value ?? null,
		malware: distinct(listed.map((hit) => hit.malware)),
		tags: isListed ? distinct(listed.flatMap((hit) => hit.tags)) : [],
		confidence_level: highest(listed.map((hit) => hit.confidence)),
		false_positive: removal ?? null,
	};
	for (const [at, source] of sources.entries())
		Object.assign(result, source.show(findings.at(at) ?? NOTHING, indicator));
	const nearest = (): Hit[] => findings.flatMap(({ related }) => related.slice(0, 1));
	return {
		result,
		hits: verdict === 'related' ? nearest() : listed,
		subject: subject.value,
		caveats: findings.filter(({ caveat }) => caveat).map(({ caveat }) => String(caveat)),
	};
}
