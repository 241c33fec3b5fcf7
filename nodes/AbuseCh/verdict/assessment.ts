import { distinct } from '../../shared/base/distinct';
import type { Failure } from '../../shared/base/failure';
import { isGatewayToken } from '../../shared/indicators/extract/rewrittenLinks';
import { isWholeSite } from '../../shared/indicators/match/wholeSite';
import type { Indicator } from '../../shared/indicators/parse/classify';
import type { FalsePositiveIndex, Removal } from '../../shared/policy/falsePositives';
import { isShortener } from '../../shared/policy/popularHosts';
import type { EvidenceSource } from './evidence';
import { closestOf, distinctHits, newestFirst, type Finding, type RelatedReason } from './judge';

/** The worst first. */
export const VERDICTS = [
	'listed',
	'related',
	'incomplete',
	'false_positive',
	'not_listed',
	'private',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export type UncheckedReason =
	| 'encrypted'
	| 'unsupported'
	| 'damaged'
	| 'too_large'
	| 'over_budget'
	| 'missing_field'
	| 'hidden_target'
	| 'script';

/** What all sources together say of one indicator. */
export interface Assessment {
	/** Of a rewritten link, the innermost layer that has its verdict. */
	subject: Indicator;
	verdict: Verdict;
	reason?: RelatedReason | UncheckedReason;
	/** Why a part of it was not checked, whatever the rest gave. */
	omitted?: UncheckedReason;
	/** One for each source that answered. */
	findings: Finding[];
	/** A failure without a source is the false-positive list's. */
	failures: Array<{ source?: EvidenceSource; failure: Failure }>;
	removal?: Removal;
	/** The run's budget was spent, so the downloaded lists stood in for the services. */
	isPastBudget?: boolean;
}

export function unasked(
	subject: Indicator,
	verdict: Verdict,
	reason?: UncheckedReason,
): Assessment {
	return { subject, verdict, reason, omitted: reason, findings: [], failures: [] };
}

/** No link is ever followed, so where such a one leads stays unchecked. */
function hidesTarget(link: Indicator): boolean {
	if (link.type !== 'url' || isWholeSite(link)) return false;
	return isShortener(link.host ?? '') || isGatewayToken(link);
}

export function assess(
	subject: Indicator,
	findings: Finding[],
	failures: Assessment['failures'],
	falsePositives: FalsePositiveIndex | undefined,
): Assessment {
	// A removal of something else, such as a URL's domain, shows only where it took a listing away.
	const removal =
		falsePositives?.entryFor(subject) ??
		findings.find(({ cancelledBy }) => cancelledBy)?.cancelledBy;
	const hidden = hidesTarget(subject) ? 'hidden_target' : undefined;
	const omitted = findings.some(({ isPartial }) => isPartial) ? 'over_budget' : hidden;
	const decide = (): Pick<Assessment, 'verdict' | 'reason'> => {
		if (findings.some(({ listed }) => listed.length > 0)) return { verdict: 'listed' };
		if (omitted) return { verdict: 'incomplete', reason: omitted };
		// That abuse.ch cleared this very value says more than that something near it is listed.
		if (removal && !findings.some(({ isReported }) => isReported))
			return { verdict: 'false_positive' };
		const closest = closestOf(findings.flatMap((finding) => finding.closest ?? []));
		return closest ? { verdict: 'related', reason: closest.reason } : { verdict: 'not_listed' };
	};
	const { verdict, reason } = decide();
	return { subject, verdict, reason, omitted, findings, failures, removal };
}

export function worstOf(verdicts: Verdict[]): Verdict | undefined {
	return VERDICTS.find((verdict) => verdicts.includes(verdict));
}

/** The layers of a rewritten link, innermost first, as one. */
export function combine(layers: Assessment[]): Assessment {
	const worst = worstOf(layers.map(({ verdict }) => verdict));
	const [decisive] = layers.filter(({ verdict }) => verdict === worst);
	const all = [decisive, ...layers].flatMap(({ findings }) => findings);
	const findings = distinct(all.map(({ source }) => source)).map((source): Finding => {
		const own = all.filter((finding) => finding.source === source);
		const listed = distinctHits(own.flatMap((finding) => finding.listed));
		const related = own.flatMap((finding) => finding.related);
		return { ...own[0], listed, related: newestFirst(distinctHits(related, listed)) };
	});
	return {
		...decisive,
		findings,
		omitted: layers.find(({ omitted }) => omitted)?.omitted,
		isPastBudget: layers.some(({ isPastBudget }) => isPastBudget),
		failures: layers.flatMap(({ failures }) => failures),
		removal: layers.find(({ removal }) => removal)?.removal,
	};
}
