import { isPrivateHost } from '../indicators/match/hostSet';
import { isWholeSite } from '../indicators/match/wholeSite';
import { isPlaceholderHash, type Indicator } from '../indicators/parse/classify';
import { isPublicSuffix } from '../indicators/parse/publicSuffix';

export type Harm = 'private' | 'public_suffix' | 'reverse_zone' | 'placeholder';

const REVERSE_ZONE = /^(?:(?:\d+\.)*in-addr|(?:[\da-f]\.)*ip6)\.arpa$/;

/** Why nobody should block this, whoever lists it. */
export function harmOfBlocking(indicator: Indicator): Harm | undefined {
	const { host, value } = indicator;
	if (!host) return isPlaceholderHash(value) ? 'placeholder' : undefined;
	if (isPrivateHost(host)) return 'private';
	if (!isWholeSite(indicator)) return undefined;
	if (REVERSE_ZONE.test(host)) return 'reverse_zone';
	return isPublicSuffix(host) ? 'public_suffix' : undefined;
}
