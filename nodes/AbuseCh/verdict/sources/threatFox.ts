import type { Client } from '../../../shared/api/client';
import { memoized } from '../../../shared/base/memoized';
import { simplify } from '../../../shared/base/records';
import { IocIndex, siteOf } from '../../../shared/indicators/match/iocIndex';
import { classify } from '../../../shared/indicators/parse/classify';
import { registrableDomain } from '../../../shared/indicators/parse/publicSuffix';
import { fullExport } from '../../../shared/services/threatFox/fullExport';
import {
	IOC_VIEW,
	normalizeIoc,
	type Ioc,
	type RawIoc,
} from '../../../shared/services/threatFox/ioc';
import {
	iocIndexOf,
	iocsOfSample,
	recentFeed,
	searchIocs,
} from '../../../shared/services/threatFox/queries';
import { THREAT_FOX } from '../../../shared/services/threatFox/service';
import type { Evidence, EvidenceSource, Hit, SearchIn } from '../evidence';

/** The IOCs to look among for one indicator. */
type IocsAtHand = Pick<Evidence, 'unreadable' | 'caveat'> & { index: IocIndex<RawIoc> };

async function downloaded(client: Client, searchIn: SearchIn): Promise<IocsAtHand> {
	if (searchIn === 'fullExport') {
		const all = await fullExport(client);
		return { index: await all.index(), caveat: all.caveat };
	}
	const recent = await recentFeed(client);
	return { index: await iocIndexOf(recent), caveat: recent.caveat };
}

function toHit(raw: RawIoc): Hit<Ioc> {
	const ioc = normalizeIoc(raw);
	const port = ioc.ioc_type === 'ip:port' ? classify(ioc.ioc.trim())?.port : undefined;
	return {
		...ioc,
		record: ioc,
		values: [ioc.ioc],
		label: ioc.malware_printable ?? ioc.malware,
		port,
	};
}

export const threatFoxEvidence: EvidenceSource<Ioc> = {
	key: 'threatfox',
	name: THREAT_FOX.name,
	scope: (searchIn) => (searchIn === 'recentFeed' ? 'last 7 days' : 'last 6 months'),
	canCheck: () => true,
	download: downloaded,

	open(client, searchIn) {
		const asksService = searchIn === 'service';
		const hitOf = memoized(toHit);
		const search = async (term: string, exact: boolean): Promise<IocsAtHand> => {
			const list = await searchIocs(client, term, exact);
			return { index: await iocIndexOf(list), unreadable: list.unreadable };
		};
		const download = memoized((list: SearchIn) => downloaded(client, list));
		// A loose search for a host finds it on every port and path, and its subdomains, at once.
		const loosely = memoized((term: string) => search(term, false));

		return async (indicator) => {
			const { type, host, value } = indicator;
			if (host) {
				// The parent's answer holds the host too, but a long one may have been cut short.
				const [{ index, unreadable, caveat }, parents] = asksService
					? await Promise.all([loosely(siteOf(host)), loosely(registrableDomain(host) ?? host)])
					: [await download(searchIn)];
				const near = (): Array<Hit<Ioc>> =>
					[...index.near(host), ...(parents?.index ?? index).above(host)].map(hitOf);
				const exact = index.covering(indicator).map(hitOf);
				return { exact, near, unreadable: unreadable?.concat(parents?.unreadable ?? []), caveat };
			}
			const [{ index, unreadable = [], caveat }, tied] = await Promise.all([
				asksService ? search(value, true) : download(searchIn),
				asksService && ['md5', 'sha256'].includes(type) ? iocsOfSample(client, value) : undefined,
			]);
			// That one of a sample's servers was broken into says nothing about the sample.
			const servers = (tied?.records ?? []).map((ioc) => ({
				...hitOf(ioc),
				is_compromised: false,
				port: undefined,
			}));
			const exact = [...index.itself(indicator).map(hitOf), ...servers];
			return { exact, unreadable: [...unreadable, ...(tied?.unreadable ?? [])], caveat };
		};
	},

	show: ({ listed, related, relatedCount }) => ({
		matches: listed.map((ioc) => simplify(ioc, IOC_VIEW)),
		related: related.map((ioc) => simplify(ioc, IOC_VIEW)),
		related_count: relatedCount,
	}),
};
