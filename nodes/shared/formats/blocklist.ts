import { isPrivateHost } from '../indicators/match/hostSet';
import { isAddress } from '../indicators/parse/address';
import { isPlaceholderHash, type IndicatorType } from '../indicators/parse/classify';
import { isPublicSuffix } from '../indicators/parse/publicSuffix';
import { nextTurn } from '../base/turns';
import { forEachUsable, type Feed, type ListedValue, type Parsed, type Skipped } from './feed';

export type Section = 'ips' | 'domains' | 'urls' | 'hashes';

export type Blocklist = Record<Section, string[]> & { skipped: Skipped[]; truncated: boolean };

export interface Blockable extends ListedValue {
	/** For a URL: its host is to be blocked too, if that is a literal address. */
	blocksAddress?: boolean;
}

export const SECTIONS: Partial<Record<IndicatorType, Section>> = {
	'ip:port': 'ips',
	domain: 'domains',
	url: 'urls',
	md5: 'hashes',
	sha1: 'hashes',
	sha256: 'hashes',
	sha3_384: 'hashes',
};

type Objection = (parsed: Parsed<Blockable>) => string | undefined;

const objection: Objection = ({ indicator: { type, host, value } }) => {
	if (!host) return isPlaceholderHash(value) ? 'It is a placeholder or the empty file' : undefined;
	if (isPrivateHost(host)) return 'Blocking a private host would hit your own network';
	const isWholeHost = type === 'domain' || value.endsWith(`/${host}/`);
	if (isWholeHost && isPublicSuffix(host))
		return 'Blocking a public suffix would hit every site under it';
	return undefined;
};

export async function toBlocklist(
	feed: Feed<Blockable>,
	alsoRefuse?: Objection,
): Promise<Blocklist> {
	const values: Record<Section, Set<string>> = {
		ips: new Set(),
		domains: new Set(),
		urls: new Set(),
		hashes: new Set(),
	};
	const skipped = await forEachUsable(feed, (parsed) => {
		const { type, host = '' } = parsed.indicator;
		const section = SECTIONS[type];
		if (!section) return 'A blocklist has no place for an e-mail address';
		const reason = objection(parsed) ?? alsoRefuse?.(parsed);
		if (reason) return reason;
		values[section].add(section === 'ips' ? host : parsed.value);
		if (parsed.record.blocksAddress && isAddress(host)) values.ips.add(host);
		return undefined;
	});
	const sorted = (section: Section): Promise<string[]> =>
		nextTurn().then(() => [...values[section]].sort());
	return {
		ips: await sorted('ips'),
		domains: await sorted('domains'),
		urls: await sorted('urls'),
		hashes: await sorted('hashes'),
		skipped,
		truncated: feed.truncated,
	};
}
