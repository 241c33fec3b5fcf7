import type { Client } from '../api/client';
import { falsePositiveCheck, type FalsePositiveCheck } from '../services/hunting/queries';
import type { RawIoc } from '../services/threatFox/ioc';
import type { Scan } from '../services/yaraify/records/scan';
import { iocsOfSample, MAX_DAYS, recentIocs, searchIocs } from '../services/threatFox/queries';
import { fileHistory } from '../services/yaraify/queries/scans';
import { Failure } from '../failure';
import type { Indicator } from '../indicators/parse/classify';
import { withoutWww } from '../indicators/parse/domain';
import { IocIndex } from '../indicators/match/iocIndex';

export interface Sources {
	searchIn: 'service' | 'recentFeed';
	checkFalsePositives: boolean;
	includeYaraify: boolean;
}

/** What the sources that were asked have on one indicator. */
export interface Evidence {
	/** Holds at least every IOC on the indicator's host, and others besides. */
	iocs: IocIndex<RawIoc>;
	tiedToSample: RawIoc[];
	falsePositives: FalsePositiveCheck | undefined;
	scan: Scan | undefined;
}

function indexOf(
	client: Client,
	key: string,
	fetch: () => Promise<RawIoc[]>,
): Promise<IocIndex<RawIoc>> {
	return client.session.share(
		`index ${key}`,
		async () => new IocIndex(await fetch(), ({ ioc }) => ioc),
	);
}

/** A week without IOCs does not happen, and would make everything `not_listed`. */
async function wholeFeed(client: Client): Promise<RawIoc[]> {
	const iocs = await recentIocs(client, MAX_DAYS);
	if (iocs.length > 0) return iocs;
	throw new Failure('refused', "ThreatFox's recent feed came back empty", 'Try again later.');
}

/** A loose search for the host finds it on every port and path, and its subdomains, at once. */
function searchService(client: Client, { host, value }: Indicator): Promise<IocIndex<RawIoc>> {
	const term = host ? withoutWww(host) : value;
	return indexOf(client, `of ${term}`, () => searchIocs(client, term, !host));
}

/** Fails if any source does: half an answer must not become a verdict. */
export async function gatherEvidence(
	client: Client,
	indicator: Indicator,
	sources: Sources,
): Promise<Evidence> {
	// First, so that no search is spent on a result that could not be given.
	const falsePositives = sources.checkFalsePositives ? await falsePositiveCheck(client) : undefined;
	const { type, host, value } = indicator;
	const inFeed = sources.searchIn === 'recentFeed';
	const [iocs, tiedToSample, history] = await Promise.all([
		inFeed ? indexOf(client, 'feed', () => wholeFeed(client)) : searchService(client, indicator),
		!inFeed && (type === 'md5' || type === 'sha256') ? iocsOfSample(client, value) : [],
		sources.includeYaraify && !host ? fileHistory(client, value) : undefined,
	]);
	return { iocs, tiedToSample, falsePositives, scan: history?.fields };
}
