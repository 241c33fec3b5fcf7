import { excerpt, Failure } from '../../base/failure';
import { classifyObserved, hasDoubtfulEnding, type Indicator } from '../parse/classify';
import { defang } from '../parse/refang';
import { linksCarriedBy } from './carriedLinks';
import {
	LINK_SCHEMES,
	MAIL_GATEWAYS,
	TOKEN_GATEWAYS,
	withoutParameters,
	type LinkScheme,
} from './linkSchemes';

export interface UnwrappedLink {
	/** The link itself, then every link in it, outermost first. */
	layers: Indicator[];
	/** Where it leads, if that is another place. */
	target?: Indicator;
}

const MAX_LAYERS = 10;

const SCHEMES = Object.values(LINK_SCHEMES);
const ANY_SCHEME_HOST = new RegExp(SCHEMES.flatMap(({ host }) => host?.source ?? []).join('|'));
const SCHEMES_ON_ANY_HOST = SCHEMES.filter(({ host }) => !host);
/** Facebook adds it to the address that was shared. */
const CLICK_ID = /^fbclid=/;

/** Reads a decoded link as a browser would, which forgives spaces and a missing slash. */
function linkFrom(decoded: string): Indicator | undefined {
	const text = decoded
		.trim()
		.replace(/[\t\r\n]/g, '')
		.replace(/^(https?):[/\\]*/i, '$1://')
		.replace(/\s/g, encodeURIComponent)
		.replace(/\?[^#]+/, (query) => withoutParameters(query, CLICK_ID));
	const link = classifyObserved(text);
	return link?.host && link.type !== 'email' && !hasDoubtfulEnding(link) ? link : undefined;
}

interface SchemeReading {
	target: Indicator;
	/** The link without a target in its path, whose encoding the general rule would misread. */
	rest: string;
}

const pathOf = (url: string): string => url.slice(url.indexOf('/', url.indexOf('//') + 2));

function readByScheme({ type, value, host = '' }: Indicator): SchemeReading | undefined {
	if (type !== 'url') return undefined;
	const path = pathOf(value);
	for (const scheme of ANY_SCHEME_HOST.test(host) ? SCHEMES : SCHEMES_ON_ANY_HOST) {
		const match = (scheme.host?.test(host) ?? true) && scheme.path.exec(path);
		if (!match) continue;
		const target = linkFrom(scheme.target(new URL(value), match.slice(1)) ?? '');
		return target && { target, rest: match.length > 1 ? value.replace(match[0], '/') : value };
	}
	return undefined;
}

/** Whether a known gateway or site has wrapped it. Any other URL may still carry a link. */
export function isRewritten(indicator: Indicator): boolean {
	return readByScheme(indicator) !== undefined;
}

/** Whether a mail gateway has wrapped it, and only that gateway knows where it leads. */
export function isGatewayToken(link: Indicator): boolean {
	const hasWrapped = ({ host, path }: LinkScheme): boolean =>
		host?.test(link.host ?? '') === true && path.test(pathOf(link.value));
	const isWrapped =
		TOKEN_GATEWAYS.test(link.host ?? '') || Object.values(MAIL_GATEWAYS).some(hasWrapped);
	return isWrapped && linksUnder(link).length === 0;
}

/** The links one layer down. The first is where it leads. */
function linksUnder(link: Indicator): Indicator[] {
	if (link.type !== 'url') return [];
	const { target, rest = link.value } = readByScheme(link) ?? {};
	// Also under a known scheme, since anyone can add a parameter to a rewritten link.
	const carried = linksCarriedBy(rest).flatMap((text) => linkFrom(text) ?? []);
	return target ? [target, ...carried] : carried;
}

/** Reads the links in a link, by a known scheme or by the general rule. None is ever followed. */
export function unwrapLink(link: Indicator): UnwrappedLink {
	const layers = new Map<string, Indicator>();
	/** Gives the link that this layer leads to in the end. */
	const visit = (layer: Indicator, depth: number): Indicator => {
		if (depth > MAX_LAYERS) throw tooDeep(link);
		if (layers.has(layer.value)) return layer;
		layers.set(layer.value, layer);
		return linksUnder(layer).map((inner) => visit(inner, depth + 1))[0] ?? layer;
	};
	const target = visit(link, 0);
	return { layers: [...layers.values()], target: target === link ? undefined : target };
}

function tooDeep({ value }: Indicator): Failure {
	return new Failure(
		'input',
		`A link is wrapped more than ${MAX_LAYERS} times`,
		`Where it leads was not checked, so treat it as suspect. The link is: ${excerpt(defang(value))}`,
		{ value: excerpt(value) },
	);
}
