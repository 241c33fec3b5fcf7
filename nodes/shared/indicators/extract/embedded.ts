import { asFailure, type Failure } from '../../base/failure';
import { classify, type Indicator } from '../parse/classify';
import { MAX_LAYERS, targetsOf, urlsInQuery } from './rewrittenLinks';

/**
 * A SHA256 as a segment of the path, or any hash after a word that announces one. Other runs of
 * hexadecimal digits in a URL are mostly tokens, which are not to be sent anywhere.
 */
const HASH_IN_URL =
	/(?:\/(?=[\da-f]{64}(?![\da-f]))|(?:md5|sha-?1|sha-?256|hash|samples?|files?)[/=])([\da-f]{32,96})(?![^/?&#.])/gi;

/** A URL and all it carries, by value: its targets, the URLs in its query, and a file's hash. */
export function withEmbedded(url: Indicator): Map<string, Indicator | Failure> {
	const found = new Map<string, Indicator | Failure>();
	const visit = (link: Indicator, depth: number): void => {
		if (found.has(link.value)) return;
		let layers: Indicator[];
		try {
			layers = [link, ...targetsOf(link)];
		} catch (error) {
			return void found.set(link.value, asFailure(error));
		}
		for (const layer of layers) found.set(layer.value, layer);
		const { value } = layers[layers.length - 1];
		for (const [, digits] of /\w{32}/.test(value) ? value.matchAll(HASH_IN_URL) : []) {
			const hash = classify(digits);
			if (hash) found.set(hash.value, hash);
		}
		if (depth === MAX_LAYERS) return;
		for (const embedded of layers.flatMap(urlsInQuery)) visit(embedded, depth + 1);
	};
	visit(url, 0);
	return found;
}
