import { allOf, anyOf, type Test } from '../../shared/fields/filters';
import type { Entry } from '../../shared/lists/entry';
import type { Reason } from '../../shared/lists/omissions';
import type { FalsePositiveIndex } from '../../shared/policy/falsePositives';
import { harmOfBlocking, isCompromisedSite } from '../../shared/policy/harm';
import { seenWithin, type FeedIoc } from '../../shared/policy/listing';
import { isPopular } from '../../shared/policy/popularHosts';
import { namesOf } from '../../shared/services/threatFox/families';
import type { BlocklistInput } from './fields';

function filterTest({
	iocTypes,
	threatTypes,
	malware,
	tags,
}: BlocklistInput['filters']): Test<FeedIoc> {
	// A record without a family may have one among its tags: "mirai" stands for elf.mirai.
	const asTags = malware.map((name) => name.slice(name.indexOf('.') + 1));
	const isOfFamily = (ioc: FeedIoc): boolean =>
		ioc.malware
			? namesOf(ioc).some((name) => malware.includes(name))
			: ioc.tags.some((tag) => asTags.includes(tag.toLowerCase()));
	return allOf<FeedIoc>([
		anyOf(iocTypes, (ioc) => [ioc.ioc_type]),
		anyOf(threatTypes, (ioc) => [ioc.threat_type]),
		anyOf(tags, (ioc) => ioc.tags),
		malware.length > 0 && isOfFamily,
	]);
}

/** Gives the first reason why an entry does not belong in the user's list. */
export function objectionFor(
	{ filters, maxAgeDays, minConfidence, options }: BlocklistInput,
	falsePositives: FalsePositiveIndex,
): (entry: Entry) => Reason | undefined {
	const passesFilters = filterTest(filters);
	const isRecent = seenWithin(maxAgeDays);
	const { allowlist } = filters;
	return ({ publisher, record, indicator, listed }) => {
		if (passesFilters && !passesFilters(record)) return 'filtered';
		if (!allowlist.isEmpty && allowlist.has(listed)) return 'allowlisted';
		if (!record.is_online) {
			if (maxAgeDays > 0 && !isRecent(record)) return 'too_old';
			if ((record.confidence_level ?? 0) < minConfidence) return 'low_confidence';
		}
		// The first test only spares most values being parsed again.
		const mayBeRemoved = falsePositives.entryFor(listed) !== undefined;
		if (mayBeRemoved && falsePositives.cancelling(publisher.name, record.ioc, record.first_seen))
			return 'false_positive';
		if (!options.includeCompromisedSites && isCompromisedSite(indicator, record))
			return 'compromised_site';
		const harm = harmOfBlocking(indicator);
		return harm ?? (!options.includePopular && isPopular(indicator) ? 'popular_host' : undefined);
	};
}
