import type { IndicatorType } from '../indicators/parse/classify';
import { isPrivateHost } from '../indicators/match/hostSet';
import { partitionIocs, type Exportable, type FeedIoc, type Skipped } from './exportable';

export type Blocklist = Record<'ips' | 'domains' | 'urls' | 'hashes', string[]> & {
	skipped: Skipped[];
	truncated: boolean;
};

function refusalReason({ indicator: { type, host } }: Exportable): string | undefined {
	if (type === 'email') return 'A blocklist has no place for an e-mail address';
	if (host && isPrivateHost(host)) return 'Blocking a private host would hit your own network';
	return undefined;
}

export function toBlocklist(iocs: FeedIoc[], truncated: boolean): Blocklist {
	const { usable, skipped } = partitionIocs(iocs, refusalReason);
	const listOf = (...types: IndicatorType[]): string[] => {
		const values = usable
			.filter(({ indicator }) => types.includes(indicator.type))
			.map(({ indicator: { type, host }, value }) => (type === 'ip:port' && host ? host : value));
		return [...new Set(values)].sort();
	};
	return {
		ips: listOf('ip:port'),
		domains: listOf('domain'),
		urls: listOf('url'),
		hashes: listOf('md5', 'sha1', 'sha256', 'sha3_384'),
		skipped,
		truncated,
	};
}
