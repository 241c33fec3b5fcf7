import { Failure } from '../base/failure';
import { memoized } from '../base/memoized';
import type { FalsePositiveIndex, Removal } from '../indicators/match/falsePositives';
import { classify, type Indicator } from '../indicators/parse/classify';
import type { Evidence, EvidenceSource, Hit } from './evidence';

/** The worst first. */
export const VERDICTS = ['listed', 'related', 'false_positive', 'not_listed', 'private'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The user's choices that shape a verdict. */
export interface Rules {
	minConfidence: number;
	matchSubdomains: boolean;
}

/** One source's evidence, weighed. */
export interface Finding extends Pick<Evidence, 'caveat' | 'details'> {
	source: EvidenceSource;
	listed: Hit[];
	/** Newest first. */
	related: Hit[];
	/** Exact records that stand, but do not suffice to list the indicator. */
	insufficient: Hit[];
	/** A removal that took a listing away. */
	cancelledBy?: Removal;
}

export interface Assessment {
	/** Of a rewritten link, the innermost layer that has its verdict. */
	subject: Indicator;
	verdict: Verdict;
	/** One for each source that was asked. */
	findings: Finding[];
	removal?: Removal;
}

function newestFirst(hits: Hit[]): Hit[] {
	const timeOf = (hit: Hit): string => hit.firstSeen ?? '';
	return hits.toSorted((a, b) => Number(timeOf(a) < timeOf(b)) - Number(timeOf(a) > timeOf(b)));
}

/** Each once, and none of `others`. */
function distinctHits(hits: Hit[], others: Hit[] = []): Hit[] {
	if (hits.length + others.length < 2) return hits;
	const taken = new Set(others.map(({ id }) => id));
	return hits.filter(({ id }) => !taken.has(id) && taken.add(id));
}

/** Holds every rule that turns one source's records into a finding. It lives for one node run. */
export class Judge {
	constructor(
		private readonly source: EvidenceSource,
		private readonly rules: Rules,
		private readonly falsePositives: FalsePositiveIndex | undefined,
	) {}

	private readonly listedValue = memoized(({ values }: Hit) => classify(values[0].trim()));

	private readonly removalOf = memoized(({ values, firstSeen }: Hit) =>
		values
			.map((value) => this.falsePositives?.cancelling(this.source.name, value, firstSeen))
			.find(Boolean),
	);

	/** Worked out once for a host, since a shared one has thousands of records. */
	private readonly sorted = memoized((near: Hit[]) => ({
		standing: newestFirst(distinctHits(near).filter((hit) => !this.removalOf(hit))),
		domains: near.filter((hit) => this.listedValue(hit)?.type === 'domain'),
	}));

	private suffices({ isWeak, confidence }: Hit): boolean {
		const isUnsure = this.source.ratesConfidence && (confidence ?? 0) < this.rules.minConfidence;
		return !isWeak && !isUnsure;
	}

	weigh({ type, host }: Indicator, evidence: Evidence): Finding {
		const { source, rules, listedValue, removalOf } = this;
		const { unreadable = [], caveat, details } = evidence;
		const near = evidence.near.length > 0 ? this.sorted(evidence.near) : undefined;
		const parents =
			near && rules.matchSubdomains && type !== 'email'
				? near.domains.filter((hit) => host?.endsWith(`.${listedValue(hit)?.value}`))
				: [];
		const exact = distinctHits([...evidence.exact, ...parents]);
		const standing = exact.filter((hit) => !removalOf(hit));
		const listed = standing.filter((hit) => this.suffices(hit));
		if (listed.length === 0 && unreadable.length > 0) {
			throw new Failure(
				'unreadable',
				`${source.name} sent a record that cannot be read`,
				`It may list this indicator, so there is no verdict. The record: ${unreadable[0]}`,
				{ code: 'unreadable_record' },
			);
		}
		const insufficient = distinctHits(standing, listed);
		const nearby = near?.standing ?? [];
		const related =
			standing.length > 0
				? newestFirst(distinctHits([...nearby, ...insufficient], listed))
				: nearby;
		// The removal of a server that a sample used says nothing about the sample.
		const cancelled = exact.filter((hit) => host !== undefined || !listedValue(hit)?.host);
		const cancelledBy = cancelled.map(removalOf).find(Boolean);
		return { source, listed, related, insufficient, cancelledBy, caveat, details };
	}
}

/** The verdict over all sources. */
export function assess(
	subject: Indicator,
	findings: Finding[],
	falsePositives: FalsePositiveIndex | undefined,
): Assessment {
	// A removal of something else, such as a URL's domain, shows only where it took a listing away.
	const removal =
		falsePositives?.entryFor(subject) ??
		findings.find(({ cancelledBy }) => cancelledBy)?.cancelledBy;
	const has = (kind: 'listed' | 'insufficient' | 'related'): boolean =>
		findings.some((finding) => finding[kind].length > 0);
	const verdictOn = (): Verdict => {
		if (has('listed')) return 'listed';
		// That abuse.ch cleared this very value says more than that something near it is listed.
		if (removal && !has('insufficient')) return 'false_positive';
		return has('related') ? 'related' : 'not_listed';
	};
	return { subject, verdict: verdictOn(), findings, removal };
}

export function worstOf(verdicts: Verdict[]): Verdict | undefined {
	return VERDICTS.find((verdict) => verdicts.includes(verdict));
}

/** A rewritten link and its targets, outermost first, as one. */
export function combine(layers: Assessment[]): Assessment {
	const inside = layers.toReversed();
	const worst = worstOf(layers.map(({ verdict }) => verdict));
	const all = inside.flatMap(({ findings }) => findings);
	const findings = [...new Set(all.map(({ source }) => source))].map((source): Finding => {
		const own = all.filter((finding) => finding.source === source);
		const listed = distinctHits(own.flatMap((finding) => finding.listed));
		const related = own.flatMap((finding) => finding.related);
		return { ...own[0], listed, related: newestFirst(distinctHits(related, listed)) };
	});
	const [decisive] = inside.filter(({ verdict }) => verdict === worst);
	return { ...decisive, findings, removal: inside.find(({ removal }) => removal)?.removal };
}
