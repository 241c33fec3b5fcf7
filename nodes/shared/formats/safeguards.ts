import { isPrivateHost } from '../indicators/match/hostSet';
import { isPopularHost } from '../indicators/match/popularHosts';
import { isPlaceholderHash, type Indicator } from '../indicators/parse/classify';
import { isPublicSuffix } from '../indicators/parse/publicSuffix';
import type { FeedIoc } from './feed';
import type { Reason } from './omissions';

/** No server need take a longer URL, and one long line can make a device refuse a whole list. */
const LONGEST_URL = 8000;

/** Devices read a path of only slashes and wildcards as every page, and ignore a fragment. */
const URL_WITHOUT_PATH = /^\w+:\/\/[^/]*\/[/*^]*\??(#|$)/;
const REVERSE_ZONE = /^(?:(?:\d+\.)*in-addr|(?:[\da-f]\.)*ip6)\.arpa$/;

/** A domain, or a URL without a path. */
function isWholeSite({ type, value }: Indicator): boolean {
	return type === 'domain' || (type === 'url' && URL_WITHOUT_PATH.test(value));
}

/** Whether it stands for a popular host as a whole. One file on such a host does not. */
export function isPopular(indicator: Indicator): boolean {
	const { type, host = '' } = indicator;
	return (type === 'ip' || type === 'ip:port' || isWholeSite(indicator)) && isPopularHost(host);
}

/** Blocking it would take a legitimate site away. Its address and its exact URLs are not meant. */
export function isCompromisedSite(indicator: Indicator, { is_compromised }: FeedIoc): boolean {
	return is_compromised && isWholeSite(indicator);
}

/** Why nobody should block this, whoever lists it. */
export function harmOfBlocking(indicator: Indicator): Reason | undefined {
	const { host, value } = indicator;
	if (!host) return isPlaceholderHash(value) ? 'placeholder' : undefined;
	if (isPrivateHost(host)) return 'private';
	if (value.length > LONGEST_URL) return 'too_long';
	if (!isWholeSite(indicator)) return undefined;
	if (REVERSE_ZONE.test(host)) return 'reverse_zone';
	return isPublicSuffix(host) ? 'public_suffix' : undefined;
}
