import { subjectOf } from '../../shared/indicators/match/iocValue';
import { distinctBy } from '../../shared/base/distinct';
import { Failure } from '../../shared/base/failure';
import { memoized } from '../../shared/base/memoized';
import { isAddress } from '../../shared/indicators/parse/address';
import type { Indicator } from '../../shared/indicators/parse/classify';
import type { Removal } from '../../shared/policy/falsePositives';
import type { Policy } from '../../shared/policy/policy';
import type { Evidence, EvidenceSource, Finder, Hit } from './evidence';

/** Why a record makes an indicator only `related`. Of several, the first is given. */
const RELATED_REASONS = [
	...['popular_host', 'public_suffix', 'reverse_zone', 'compromised_site'],
	...['low_confidence', 'too_old', 'weak_match'],
	...['other_port', 'same_host', 'parent_domain', 'subdomain'],
] as const;
export type RelatedReason = (typeof RELATED_REASONS)[number];

export interface Relation {
	hit: Hit;
	reason: RelatedReason;
}

/** One source's evidence, weighed. */
export interface Finding extends Pick<Evidence, 'caveat' | 'details' | 'isPartial'> {
	source: EvidenceSource;
	listed: Hit[];
	/** Newest first. */
	related: Hit[];
	/** The related record that says most. */
	closest?: Relation;
	/** An exact record stands, although it may not suffice to list the indicator. */
	isReported?: boolean;
	/** A removal that took a listing away. */
	cancelledBy?: Removal;
}

/** The near records of one host, worked out once, since a shared host has thousands. */
interface Surroundings {
	standing: Hit[];
	parents: Hit[];
	/** The newest for each relation and port. */
	nearest: Array<Relation & { port?: number }>;
}

const NOTHING_NEAR: Surroundings = { standing: [], parents: [], nearest: [] };
/** A log can name millions of hosts. */
const HOSTS_REMEMBERED = 10_000;

export function newestFirst(hits: Hit[]): Hit[] {
	const timeOf = (hit: Hit): string => hit.first_seen ?? '';
	return hits.toSorted((a, b) => Number(timeOf(a) < timeOf(b)) - Number(timeOf(a) > timeOf(b)));
}

/** Each once, and none of `others`. */
export function distinctHits(hits: Hit[], others: Hit[] = []): Hit[] {
	if (hits.length + others.length < 2) return hits;
	const taken = new Set(others.map(({ id }) => id));
	return hits.filter(({ id }) => !taken.has(id) && taken.add(id));
}

export function closestOf(relations: Relation[]): Relation | undefined {
	const rank = ({ reason }: Relation): number => RELATED_REASONS.indexOf(reason);
	return relations.toSorted((a, b) => rank(a) - rank(b)).at(0);
}

/** Asks one source, and turns its records into a finding by the policy. It lives for one node run. */
export class Judge {
	private readonly surroundings = new Map<string, Surroundings>();

	constructor(
		readonly source: EvidenceSource,
		private readonly find: Finder,
		private readonly policy: Policy,
		private readonly matchesSubdomains: boolean,
	) {}

	private readonly subjectOf = memoized(({ values: [value] }: Hit) => subjectOf(value));

	private readonly removalOf = memoized(({ values, first_seen }: Hit) =>
		values
			.map((value) =>
				this.policy.falsePositives?.cancelling(this.source.name, subjectOf(value), first_seen),
			)
			.find(Boolean),
	);

	async weigh(indicator: Indicator, spellingsToSend: Parameters<Finder>[1]): Promise<Finding> {
		const { source, policy, removalOf } = this;
		const { type, port } = indicator;
		const evidence = await this.find(indicator, spellingsToSend);
		const { unreadable = [], caveat, details, isPartial } = evidence;
		const near = this.around(indicator, evidence);
		const finding = { source, listed: [], related: [], caveat, details, isPartial };
		if (evidence.exact.length + unreadable.length === 0 && near === NOTHING_NEAR) return finding;
		const own = evidence.exact.filter((hit) =>
			policy.speaksFor(hit, this.subjectOf(hit), indicator),
		);
		const inherited = this.matchesSubdomains && type !== 'email' ? near.parents : [];
		const exact = distinctHits([...own, ...inherited]);
		const standing = exact.filter((hit) => !removalOf(hit));
		const insufficient = standing.flatMap((hit) => this.objectionTo(hit, indicator) ?? []);
		const weaker = insufficient.map(({ hit }) => hit);
		const listed = distinctHits(standing, weaker);
		if (listed.length === 0 && unreadable.length > 0) {
			throw new Failure(
				'unreadable',
				`${source.name} sent a record that cannot be read`,
				`It may list this indicator, so there is no verdict. The record: ${unreadable[0]}`,
				{ code: 'unreadable_record' },
			);
		}
		const isReported = standing.length > 0;
		const related = isReported
			? newestFirst(distinctHits([...near.standing, ...weaker], listed))
			: near.standing;
		const nearest = near.nearest.map((relation): Relation =>
			port && relation.port && relation.port !== port
				? { ...relation, reason: 'other_port' }
				: relation,
		);
		// The removal of a server that a sample used says nothing about the sample.
		const cancelledBy = exact
			.filter((hit) => indicator.host !== undefined || !this.subjectOf(hit).host)
			.map(removalOf)
			.find(Boolean);
		const closest = closestOf([...insufficient, ...nearest]);
		return { ...finding, listed, related, closest, isReported, cancelledBy };
	}

	/** Why an exact record does not list the indicator. A hash is itself, whichever record names it. */
	private objectionTo(hit: Hit, indicator: Indicator): Relation | undefined {
		const subject = indicator.host ? this.subjectOf(hit) : indicator;
		const objection = this.policy.objectionTo(this.source.name, hit, subject);
		if (!objection && !hit.isWeak) return undefined;
		// What has no reason of its own is weak, such as the empty file, which gets reported too.
		return { hit, reason: RELATED_REASONS.find((name) => name === objection) ?? 'weak_match' };
	}

	private relationTo(host: string, hit: Hit): RelatedReason {
		const { type, host: other = '' } = this.subjectOf(hit);
		if (other.endsWith(`.${host}`)) return 'subdomain';
		return other !== host && type === 'domain' ? 'parent_domain' : 'same_host';
	}

	private around(indicator: Indicator, evidence: Evidence): Surroundings {
		const { host = '' } = indicator;
		const known = this.surroundings.get(host);
		if (known) return known;
		const found = evidence.near?.() ?? [];
		if (found.length === 0) return NOTHING_NEAR;
		const near = this.policy.isShared(indicator) ? [] : found;
		const standing = newestFirst(distinctHits(near).filter((hit) => !this.removalOf(hit)));
		const relations = standing.map((hit) => {
			const port = isAddress(host) ? this.subjectOf(hit).port : undefined;
			return { hit, reason: this.relationTo(host, hit), port };
		});
		const nearest = distinctBy(relations, ({ reason, port }) => `${reason} ${port}`);
		const parents = near.filter((hit) => this.relationTo(host, hit) === 'parent_domain');
		const surroundings = { standing, parents, nearest };
		if (this.surroundings.size === HOSTS_REMEMBERED) this.surroundings.clear();
		this.surroundings.set(host, surroundings);
		return surroundings;
	}
}
