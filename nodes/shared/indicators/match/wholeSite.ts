import type { Indicator } from '../parse/classify';

/** Devices read a path of only slashes and wildcards as every page, and ignore a fragment. */
const URL_WITHOUT_PATH = /^\w+:\/\/[^/]*\/[/*^]*\??(#|$)/;

/** A domain, or a URL without a path. */
export function isWholeSite({ type, value }: Indicator): boolean {
	return type === 'domain' || (type === 'url' && URL_WITHOUT_PATH.test(value));
}
