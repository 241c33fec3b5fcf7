import { asFailure, type Failure } from '../../base/failure';
import { classify, type Indicator } from '../parse/classify';
import { isRewritten, unwrapLink } from './rewrittenLinks';

/**
 * A SHA256 as a segment of the path, or any hash after a word that announces one. Other runs of
 * hexadecimal digits in a URL are mostly tokens, which are not to be sent anywhere.
 */
const HASH_IN_URL =
	/(?:\/(?=[\da-f]{64}(?![\da-f]))|(?:md5|sha-?1|sha-?256|hash|samples?|files?)[/=])([\da-f]{32,96})(?![^/?&#.])/gi;

/** A URL and all it carries, by value: the links in it, and a file's hash. */
export function withEmbedded(url: Indicator): Map<string, Indicator | Failure> {
	const found = new Map<string, Indicator | Failure>();
	try {
		const { layers, target = url } = unwrapLink(url);
		for (const layer of layers) found.set(layer.value, layer);
		// A gateway's own tokens are no hashes of files.
		for (const { value } of layers.filter((layer) => layer === target || !isRewritten(layer))) {
			for (const [, digits] of /\w{32}/.test(value) ? value.matchAll(HASH_IN_URL) : []) {
				const hash = classify(digits);
				if (hash) found.set(hash.value, hash);
			}
		}
	} catch (error) {
		found.set(url.value, asFailure(error));
	}
	return found;
}
