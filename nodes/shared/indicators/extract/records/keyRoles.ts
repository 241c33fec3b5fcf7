import { memoized } from '../../../base/memoized';
import { wordsOf } from '../keys';
import { anyWord } from '../patterns';
import type { Side } from './observable';

// What a key says about its value. Only its words count, so no vendor is known here.

/** A part of a URL, or with `method` a sign that the record is about a web request. */
export type UrlPart = 'host' | 'path' | 'query' | 'scheme' | 'method';

/** The end of a connection that a key names. `local` is also the device that wrote the record. */
export type KeySide = Side | 'local';

export interface KeyRole {
	/** The path of the object that holds the key, with its last dot. */
	parent: string;
	isPort: boolean;
	/** Whose address or port it is: `dst` for both `DestinationIp` and `dest_port`. */
	endpoint: string;
	urlPart?: UrlPart;
	/** Whose URL it is: `referer` for `referer_host`, and nothing for the request's own. */
	urlOwner: string;
	/** Whether a word such as `http` or `uri` says that it is about the web. */
	isWeb: boolean;
	side?: KeySide;
	/** Whether it says no more than `ip` does. */
	isPlainAddress: boolean;
	/** Whether it is an address after NAT, which is not the asset's own. */
	isTranslated: boolean;
	/** Whether it names what a client asked for, as `QueryName` does and a plain `url` may. */
	request?: 'certain' | 'possible';
	/** Whether it names the device or the user that the record is about. */
	isOwnName: boolean;
	/** Elastic's `host.name` is the device's, but in a report it may be the attacker's. */
	mayBeOwnName: boolean;
	/** Whether its value says what happened, which may give the record's direction. */
	namesAction: boolean;
	/** Whether only the record of a logon has such a key. */
	isOfLogon: boolean;
}

/** More than a spreadsheet has columns. */
const MAX_REMEMBERED_KEYS = 20_000;

const whole = (words: string): RegExp => new RegExp(`^${anyWord(words)}$`);

const SYNONYMS: Array<[written: RegExp, plain: string]> = [
	[/dest(?:ination)?/g, 'dst'],
	[/source/g, 'src'],
];
const ENDPOINT_FILLER = whole('ip ipv pv v 4 6 addr address network port number num details info');
/** The word for an address may be glued to its owner, as in `srcip`, or be Zeek's `h`. */
const ADDRESS_ENDING = /(?:ip|ipv|addr|address|host|hostname|domain| h)+$/;
/** Also CEF's `dpt` and Zeek's `resp_p`. */
const PORT_ENDING = /(?:port(?:num|number)?|(?<=\b[sd])pt| p)$/;

const WEB_WORD = 'https?|ur[il]|request|req';
const IS_WEB = new RegExp(`(?:^| )(?:${WEB_WORD}|cs |headers )|ur[il]$`);
/** Each matches the end of a key whose words are glued together. */
const URL_PARTS: Array<[UrlPart, RegExp]> = [
	['host', /(?:host(?:name|header)?|domain(?:name)?|fqdn|authority|site|^dst(?:name)?)$/],
	['path', /(?:ur[il](?:stem|original|full)?|path(?:name)?|request|^(?:original|full|arg))$/],
	['query', /(?:query(?:string)?|args)$/],
	['scheme', /(?:scheme|proto|protocol|service|app)$/],
	['method', /(?:method|verb|useragent)$/],
];
/** Words that all mean the request's own URL, or the server that it went to. */
const REQUEST_WORDS = new RegExp(`(?:${WEB_WORD}|web|cs|headers?|dst|d|server|target)+$`);

/** Matches a key whose words end in one of these owners, and then only in what a host may have. */
function ownedBy(owners: string, nouns = HOST_NOUNS): RegExp {
	return new RegExp(`(?:^| )(?:${owners})(?: ?${anyWord(nouns)})*$`);
}

const HOST_NOUNS = String.raw`
	ips? v \d addr(?:ess(?:es)?)? h p port num(?:ber)? host name domain dns fqdn ur[il] network
	endpoint details info pre post nat translated private
`;
const SIDES: Array<[KeySide, RegExp]> = [
	// A web server's `remote_addr` is its client. The `s` of the W3C's `s-ip` is the server.
	[
		'source',
		ownedBy('(?<!log )(?:nat)?src|client|orig|caller|c ip|s(?:addr|host|pt|port)|remote addr$'),
	],
	['destination', ownedBy('(?:nat)?dst|server|resp|target|s ip|d(?:addr|host|pt|port)')],
	['remote', ownedBy('remote|peer|foreign')],
	['local', ownedBy('local|agent|device|computer|machine|host ip')],
];
const REQUESTS: Array<[KeyRole['request'], RegExp]> = [
	['certain', ownedBy('q(?:uery|uestion)? ?name|rrname|dns (?:query|question)|sni|server name')],
	[
		'certain',
		ownedBy('(?:https?|request(?:ed)?|cs|remote|dst) ?(?:host|domain|dns|ur[il])', 'name'),
	],
	['possible', ownedBy('ur[il](?: full| original)?', 'domain')],
];
/** As a whole key. After other words, as in `sender_domain`, they are not about a request. */
const PLAIN_REQUEST = /^(?:query|request|(?:host|domain) ?(?:name)?)$/;
const OWN_NAME = ownedBy(
	'(?<!(?:user|remote|dst) )(?:device|computer|machine|workstation|agent|sensor|observer|manager|dvc|dev)' +
		'|(?:(?:[sd]|src|dst)?user|account)(?: ?principal)?(?! domain)|upn',
	'dns host name fqdn',
);
const ACTION = ownedBy('direction|action|operation|event', 'type name');
/** Windows has an `IpPort` only for the client of a logon. */
const LOGON = ownedBy('logon type|ip port');

function urlRoleOf(parent: string, own: string): Pick<KeyRole, 'urlPart' | 'urlOwner'> {
	const [urlPart, ending] = URL_PARTS.find(([, pattern]) => pattern.test(own)) ?? [];
	if (!ending) return { urlOwner: '' };
	return { urlPart, urlOwner: (parent + own.replace(ending, '')).replace(REQUEST_WORDS, '') };
}

const plainWords = (key: string): string[] =>
	wordsOf(key).map((word) => SYNONYMS.reduce((text, synonym) => text.replace(...synonym), word));

export const roleOf = memoized((key: string): KeyRole => {
	const parent = key.slice(0, key.lastIndexOf('.') + 1);
	// Elasticsearch keeps each document under `_source`, which is no end of a connection.
	const parentWords = plainWords(parent.replace(/\b_source\./, ''));
	const ownWords = plainWords(key.slice(parent.length));
	const words = [...parentWords, ...ownWords];
	const isPort = PORT_ENDING.test(ownWords.join(' ')) || /port num(?:ber)?$/.test(words.join(' '));
	const owner = words.filter((word) => !ENDPOINT_FILLER.test(word)).join(' ');
	const endpoint = owner.replace(isPort ? PORT_ENDING : ADDRESS_ENDING, '').replaceAll(' ', '');
	const phrase = words.join(' ');
	const side = SIDES.find(([, pattern]) => pattern.test(phrase))?.[0];
	const isPlainRequest = !side && PLAIN_REQUEST.test(ownWords.join(' '));
	const request =
		REQUESTS.find(([, pattern]) => pattern.test(phrase))?.[0] ??
		(isPlainRequest ? 'possible' : undefined);
	return {
		parent,
		isPort,
		endpoint,
		...(isPort
			? { urlOwner: endpoint.replace(REQUEST_WORDS, '') }
			: urlRoleOf(parentWords.join(''), ownWords.join(''))),
		isWeb: IS_WEB.test([...parentWords.slice(-1), ...ownWords].join(' ')),
		side,
		isPlainAddress: ownWords.every((word) => ENDPOINT_FILLER.test(word)),
		isTranslated: /\bnat(?:src|dst|\b)|translated/.test(phrase),
		request: /referr?er/.test(phrase) ? undefined : request,
		isOwnName: OWN_NAME.test(phrase),
		mayBeOwnName:
			!side && parentWords.at(-1) === 'host' && /^(?:host)?name$/.test(ownWords.join('')),
		namesAction: ACTION.test(phrase),
		isOfLogon: LOGON.test(ownWords.join(' ')),
	};
}, MAX_REMEMBERED_KEYS);
