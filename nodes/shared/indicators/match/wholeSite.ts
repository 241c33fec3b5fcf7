import type { Indicator } from '../parse/classify';
import { isPopularHost } from './popularHosts';

/** Devices read a path of only slashes and wildcards as every page, and ignore a fragment. */
const URL_WITHOUT_PATH = /^\w+:\/\/[^/]*\/[/*^]*\??(#|$)/;

/** A domain, or a URL without a path. */
export function isWholeSite({ type, value = '' }: Partial<Indicator>): boolean {
	return type === 'domain' || (type === 'url' && URL_WITHOUT_PATH.test(value));
}

/** Whether it stands for a popular host as a whole. One file on such a host does not. */
export function isPopular(indicator: Partial<Indicator>): boolean {
	const { type, host = '' } = indicator;
	return (type === 'ip' || type === 'ip:port' || isWholeSite(indicator)) && isPopularHost(host);
}
