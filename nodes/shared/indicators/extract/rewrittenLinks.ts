import { excerpt, Failure } from '../../base/failure';
import { classifyObserved, hasDoubtfulEnding, type Indicator } from '../parse/classify';
import { defang } from '../parse/refang';
import { LINK_SCHEMES, percentDecoded } from './linkSchemes';

export const MAX_LAYERS = 10;

const SCHEMES = Object.values(LINK_SCHEMES);
const ANY_SCHEME_HOST = new RegExp(SCHEMES.map(({ host }) => host.source).join('|'));

/** Reads a decoded link as a browser would, which forgives spaces and a missing slash. */
function linkFrom(decoded: string): Indicator | undefined {
	const text = decoded
		.trim()
		.replace(/[\t\r\n]/g, '')
		.replace(/^(https?):[/\\]*/i, '$1://')
		.replace(/\s/g, encodeURIComponent);
	const link = classifyObserved(text);
	return link?.host && link.type !== 'email' && !hasDoubtfulEnding(link) ? link : undefined;
}

function unwrap({ type, value, host = '' }: Indicator): Indicator | undefined {
	if (type !== 'url' || !ANY_SCHEME_HOST.test(host)) return undefined;
	const link = new URL(value);
	for (const scheme of SCHEMES) {
		const match =
			scheme.host.test(host) && scheme.path.exec(link.pathname + link.search + link.hash);
		if (match) return linkFrom(scheme.target(link, match.slice(1)) ?? '');
	}
	return undefined;
}

/** The URLs that are values in a URL's query, as any redirector has them. */
export function urlsInQuery({ value }: Indicator): Indicator[] {
	if (!/=http/i.test(value)) return [];
	return new URL(value).search
		.split('&')
		.map((pair) => percentDecoded(pair.slice(pair.indexOf('=') + 1)))
		.flatMap((text) => (/^https?:\/\//i.test(text) ? (linkFrom(text) ?? []) : []));
}

/**
 * The layers under a link that a known scheme has rewritten, outermost first, so that the last is
 * where it leads. Anything else has none. No link is ever followed.
 */
export function targetsOf(indicator: Indicator): Indicator[] {
	const targets: Indicator[] = [];
	for (let layer = unwrap(indicator); layer; layer = unwrap(layer) ?? urlsInQuery(layer).at(0)) {
		if (targets.push(layer) <= MAX_LAYERS) continue;
		throw new Failure(
			'input',
			`A link is wrapped more than ${MAX_LAYERS} times`,
			`Where it leads was not checked, so treat it as suspect. The link is: ${excerpt(defang(indicator.value))}`,
			{ value: excerpt(indicator.value) },
		);
	}
	return targets;
}
