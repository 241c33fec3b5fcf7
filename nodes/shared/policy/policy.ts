import type { Credential } from '../api/credential';
import { Allowlist } from '../indicators/match/allowlist';
import { isPrivateHost } from '../indicators/match/hostSet';
import { keyOf } from '../indicators/match/iocIndex';
import { isWholeSite } from '../indicators/match/wholeSite';
import type { Indicator } from '../indicators/parse/classify';
import type { FalsePositiveIndex } from './falsePositives';
import { harmOfBlocking, type Harm } from './harm';
import { daysAgo, lastSighting, type Listing } from './listing';
import { ownNetworksOf } from './ownNetworks';
import { isPopular, isPopularHost } from './popularHosts';

/** What a user can change of the policy. */
export interface PolicyRules {
	minConfidence: number;
	/** With 0, any age counts. */
	maxAgeDays: number;
	includePopular: boolean;
	includeCompromisedSites: boolean;
	allowlist: Allowlist;
}

export const DEFAULT_RULES = {
	minConfidence: 75,
	maxAgeDays: 90,
	includePopular: false,
	includeCompromisedSites: false,
};

export type Unfitness = 'popular_host' | 'compromised_site' | 'low_confidence' | 'too_old';
/** Why a value is neither sent nor blocked. */
export type Exemption = 'private' | 'own_network' | 'allowlisted';

export type Facts = Pick<
	Listing,
	'confidence_level' | 'is_compromised' | 'is_online' | 'threat_type' | 'first_seen' | 'last_seen'
>;

/** A file stays what it is, and a URL that is online is seen now. */
export function neverAges({ is_online }: Facts, { host }: Indicator): boolean {
	return is_online === true || host === undefined;
}

/** Whether a record can also stand for its host or its neighbours. A URL that is offline cannot. */
export function reachesBeyondItself({ is_online }: Facts): boolean {
	return is_online !== false;
}

/** Says which records are fit to act on. Every verdict and every list asks it, so they agree. */
export class Policy {
	readonly ownNetworks: Allowlist;
	private readonly oldest: string;

	constructor(
		readonly rules: PolicyRules,
		credential: Credential,
		/** A verdict sets it later, since the list is fetched only once something is asked. */
		public falsePositives?: FalsePositiveIndex,
	) {
		this.ownNetworks = ownNetworksOf(credential);
		this.oldest = rules.maxAgeDays > 0 ? daysAgo(rules.maxAgeDays) : '';
	}

	exemptionOf(indicator: Indicator): Exemption | undefined {
		if (this.ownNetworks.has(indicator)) return 'own_network';
		if (this.rules.allowlist.has(indicator)) return 'allowlisted';
		return indicator.host && isPrivateHost(indicator.host) ? 'private' : undefined;
	}

	/** `subject` is what would be blocked on this record. */
	unfitnessOf(record: Facts, subject: Indicator): Unfitness | undefined {
		const { minConfidence, includePopular, includeCompromisedSites } = this.rules;
		const { confidence_level: confidence, is_compromised, threat_type } = record;
		if (!includePopular && isPopular(subject)) return 'popular_host';
		// The name of a C&C server is the attacker's own, whatever its reporter has ticked.
		const isHacked = is_compromised && threat_type !== 'botnet_cc';
		if (!includeCompromisedSites && isHacked && isWholeSite(subject)) return 'compromised_site';
		if (confidence !== undefined && (confidence ?? 0) < minConfidence) return 'low_confidence';
		const isOld = (lastSighting(record) ?? '') < this.oldest;
		return isOld && !neverAges(record, subject) ? 'too_old' : undefined;
	}

	/** The first reason not to act on a record of `service` that lists `subject`. */
	objectionTo(
		service: string,
		record: Facts,
		subject: Indicator,
	): 'false_positive' | Exemption | Harm | Unfitness | undefined {
		const isRemoved = this.falsePositives?.cancelling(service, subject, record.first_seen);
		return (
			this.exemptionOf(subject) ??
			(isRemoved && 'false_positive') ??
			harmOfBlocking(subject) ??
			this.unfitnessOf(record, subject)
		);
	}

	/** A popular host has records of its users' deeds, so only a record of the very value counts there. */
	isShared({ host }: Indicator): boolean {
		return !this.rules.includePopular && host !== undefined && isPopularHost(host);
	}

	/** Whether a record that an index has found for `indicator` speaks for it. */
	speaksFor(record: Facts, subject: Indicator, indicator: Indicator): boolean {
		const isItself =
			keyOf(subject) === keyOf(indicator) ||
			(subject.type === 'ip:port' && subject.host === indicator.value);
		return isItself || (reachesBeyondItself(record) && !this.isShared(indicator));
	}
}
