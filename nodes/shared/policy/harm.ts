import { isPrivateHost } from '../indicators/match/hostSet';
import { isWholeSite } from '../indicators/match/wholeSite';
import { isPlaceholderHash, type Indicator } from '../indicators/parse/classify';
import { isPublicSuffix } from '../indicators/parse/publicSuffix';
import type { Reason } from '../lists/omissions';
import type { FeedIoc } from './listing';

/** No server need take a longer URL, and one long line can make a device refuse a whole list. */
const LONGEST_URL = 8000;

const REVERSE_ZONE = /^(?:(?:\d+\.)*in-addr|(?:[\da-f]\.)*ip6)\.arpa$/;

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
