import type { Client } from '../../api/client';
import { IocIndex, siteOf } from '../../indicators/match/iocIndex';
import type { Indicator } from '../../indicators/parse/classify';
import { registrableDomain } from '../../indicators/parse/publicSuffix';
import { memoized } from '../../base/memoized';
import { simplify } from '../../base/records';
import { SharedCache } from '../../transport/sharedCache';
import {
	distinctHits,
	newestFirst,
	requireReadable,
	shownRelated,
	type EvidenceSource,
	type Finding,
	type Hit,
	type Search,
} from '../../verdict/evidence';
import { distinct } from '../../verdict/verdict';
import { fullExport } from './fullExport';
import { IOC_VIEW, normalizeIoc, type Ioc, type RawIoc } from './ioc';
import { iocsOfSample, requireRecentIocs, searchIocs, type IocList } from './queries';
import { MAX_DAYS, THREAT_FOX } from './service';

type Index = IocIndex<RawIoc>;

/** The IOCs to look among for one indicator. */
interface Candidates {
	index: Index;
	/** Holds its parent domains. */
	parents: Index;
	tiedToSample: RawIoc[];
	unreadable: string[];
	caveat?: string;
}

const indexOf = ({ records }: IocList): Promise<Index> =>
	new IocIndex<RawIoc>(({ ioc }) => ioc).addAll(records);

const recentFeeds = new SharedCache<Index>();

async function localCandidates({ client, searchIn }: Search): Promise<Candidates> {
	const among = (index: Index): Candidates => ({
		index,
		parents: index,
		tiedToSample: [],
		unreadable: [],
	});
	if (searchIn === 'recentFeed') {
		const load = async (shared: Client): Promise<Index> =>
			indexOf(await requireRecentIocs(shared, MAX_DAYS));
		return among(await client.cached(recentFeeds, THREAT_FOX, load));
	}
	const { copy, lag } = await fullExport(client);
	return { ...among(await copy.indexAll()), caveat: lag };
}

function candidatesFrom(search: Search): (indicator: Indicator) => Promise<Candidates> {
	const { client } = search;
	if (search.searchIn !== 'service') {
		let all: Promise<Candidates> | undefined;
		return () => (all ??= localCandidates(search));
	}
	const searchFor = async (term: string, exact: boolean): Promise<[Index, string[]]> => {
		const list = await searchIocs(client, term, exact);
		return [await indexOf(list), list.unreadable];
	};
	// A loose search for a host finds it on every port and path, and its subdomains, at once.
	const loosely = memoized((term: string) => searchFor(term, false));
	const forHost = memoized(async (host: string): Promise<Candidates> => {
		// The parent's answer holds the host too, but a long one may have been cut short.
		const [[index, own], [parents, others]] = await Promise.all([
			loosely(siteOf(host)),
			loosely(registrableDomain(host) ?? host),
		]);
		return { index, parents, tiedToSample: [], unreadable: [...own, ...others] };
	});
	return async ({ type, host, value }) => {
		if (host) return await forHost(host);
		const [[index, unreadable], tied] = await Promise.all([
			searchFor(value, true),
			type === 'md5' || type === 'sha256' ? iocsOfSample(client, value) : undefined,
		]);
		return {
			index,
			parents: index,
			tiedToSample: tied?.records ?? [],
			unreadable: [...unreadable, ...(tied?.unreadable ?? [])],
		};
	};
}

function toHit(raw: RawIoc): Hit<Ioc> {
	const ioc = normalizeIoc(raw);
	return {
		id: ioc.id,
		record: ioc,
		malware: ioc.malware,
		label: ioc.malware_printable ?? ioc.malware,
		tags: ioc.tags,
		confidence: ioc.confidence_level,
		firstSeen: ioc.first_seen,
		link: ioc.link,
	};
}

export const threatFoxEvidence: EvidenceSource<Ioc> = {
	key: 'threatfox',
	name: THREAT_FOX.name,
	scope: (searchIn) => (searchIn === 'recentFeed' ? 'last 7 days' : 'last 6 months'),

	open(search) {
		const { falsePositives, minConfidence, matchSubdomains } = search;
		const candidatesFor = candidatesFrom(search);
		const hitOf = memoized(toHit);
		const removalOf = memoized(({ record }: Hit<Ioc>) =>
			falsePositives?.cancelling(THREAT_FOX.name, record.ioc, record.first_seen),
		);
		const stands = (hit: Hit<Ioc>): boolean => !removalOf(hit);
		const aroundHost = new Map<string, Array<Hit<Ioc>>>();
		const around = (host: string, { index, parents }: Candidates): Array<Hit<Ioc>> => {
			const known = aroundHost.get(host);
			if (known) return known;
			const all = [...index.near(host), ...parents.above(host)];
			const hits = newestFirst(distinctHits(all.map(hitOf)).filter(stands));
			if (hits.length > 0) aroundHost.set(host, hits);
			return hits;
		};

		return async (indicator): Promise<Finding<Ioc>> => {
			const { host, type } = indicator;
			const candidates = await candidatesFor(indicator);
			const inherited =
				host && matchSubdomains && type !== 'email' ? candidates.parents.above(host) : [];
			const covering = distinctHits(
				[...candidates.index.covering(indicator), ...inherited, ...candidates.tiedToSample].map(
					hitOf,
				),
			);
			const standing = covering.filter(stands);
			const listed = standing.filter(({ confidence }) => (confidence ?? 0) >= minConfidence);
			if (listed.length === 0) requireReadable(THREAT_FOX.name, candidates.unreadable);
			const nearby = host ? around(host, candidates) : newestFirst(standing);
			// The removal of a server that a sample used says nothing about the sample.
			const cancelledBy = host ? covering.map(removalOf).find(Boolean) : undefined;
			return {
				listed,
				related: listed.length > 0 ? distinctHits(nearby, listed) : nearby,
				cancelledBy,
				stillReported: standing.length > 0,
				caveat: candidates.caveat,
			};
		};
	},

	show(finding, indicator) {
		const matches = finding.listed.map(({ record }) => record);
		return {
			threat_types: distinct(matches.map((ioc) => ioc.threat_type)),
			first_seen:
				distinct(matches.map((ioc) => ioc.first_seen))
					.sort()
					.at(0) ?? null,
			last_seen:
				distinct(matches.map((ioc) => ioc.last_seen))
					.sort()
					.at(-1) ?? null,
			matches: matches.map((ioc) => simplify(ioc, IOC_VIEW)),
			related: shownRelated(finding, indicator).map(({ record }) => simplify(record, IOC_VIEW)),
			related_count: finding.related.length,
		};
	},
};
