import type { IDataObject } from 'n8n-workflow';

import { describeIndicator, type Indicator } from '../indicators/parse/classify';
import type { EvidenceSource, Hit } from './evidence';
import type { Assessment, Verdict } from './judge';

/** How many related records a URL or an e-mail address shows. A shared host can have thousands. */
const MAX_RELATED = 20;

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
	const listed = findings.flatMap((finding) => finding.listed);
	const { defanged, type } = describeIndicator(indicator);
	const result: LookUpResult = {
		indicator: indicator.value,
		defanged,
		type,
		verdict,
		found: verdict === 'listed',
		listed_by: findings
			.filter((finding) => finding.listed.length > 0)
			.map(({ source }) => source.key),
		found_in: foundIn,
		target: target?.value ?? null,
		malware: distinct(listed.map((hit) => hit.malware)),
		tags: distinct(listed.flatMap((hit) => hit.tags)),
		confidence_level: highest(listed.map((hit) => hit.confidence)),
		false_positive: removal ?? null,
	};
	const recordsOf = (hits: Hit[]): unknown[] => hits.map(({ record }) => record);
	for (const source of sources) {
		const {
			listed = [],
			related = [],
			details,
		} = findings.find((own) => own.source === source) ?? {};
		const shown = type === 'url' || type === 'email' ? related.slice(0, MAX_RELATED) : related;
		const records = { listed: recordsOf(listed), related: recordsOf(shown) };
		Object.assign(
			result,
			source.show({ ...records, relatedCount: related.length, details }, indicator),
		);
	}
	const nearest = (): Hit[] => findings.flatMap(({ related }) => related.slice(0, 1));
	return {
		result,
		hits: verdict === 'related' ? nearest() : listed,
		subject: subject.value,
		caveats: findings.filter(({ caveat }) => caveat).map(({ caveat }) => String(caveat)),
	};
}
