import { memoized } from '../../../base/memoized';
import { wordsOf } from '../keyWords';
import { anyWord } from '../patterns';

// What a key says about its value, for pairing. Only its words count, so no vendor is known here.

/** A part of a URL, or with `method` a sign that the record is about a web request. */
export type UrlPart = 'host' | 'path' | 'query' | 'scheme' | 'method';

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
}

const whole = (words: string): RegExp => new RegExp(`^${anyWord(words)}$`);

const SYNONYMS: Array<[written: RegExp, plain: string]> = [
	[/dest(?:ination)?/g, 'dst'],
	[/source/g, 'src'],
];
const ENDPOINT_FILLER = whole('ip ipv pv v 4 6 addr address port number num details info');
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

function urlRoleOf(parent: string, own: string): Pick<KeyRole, 'urlPart' | 'urlOwner'> {
	const [urlPart, ending] = URL_PARTS.find(([, pattern]) => pattern.test(own)) ?? [];
	if (!ending) return { urlOwner: '' };
	return { urlPart, urlOwner: (parent + own.replace(ending, '')).replace(REQUEST_WORDS, '') };
}

const plainWords = (key: string): string[] =>
	wordsOf(key).map((word) => SYNONYMS.reduce((text, synonym) => text.replace(...synonym), word));

export const roleOf = memoized((key: string): KeyRole => {
	const parent = key.slice(0, key.lastIndexOf('.') + 1);
	const [parentWords, ownWords] = [plainWords(parent), plainWords(key.slice(parent.length))];
	const words = [...parentWords, ...ownWords];
	const isPort = PORT_ENDING.test(ownWords.join(' ')) || /port num(?:ber)?$/.test(words.join(' '));
	const owner = words.filter((word) => !ENDPOINT_FILLER.test(word)).join(' ');
	const endpoint = owner.replace(isPort ? PORT_ENDING : ADDRESS_ENDING, '').replaceAll(' ', '');
	return {
		parent,
		isPort,
		endpoint,
		...(isPort
			? { urlOwner: endpoint.replace(REQUEST_WORDS, '') }
			: urlRoleOf(parentWords.join(''), ownWords.join(''))),
		isWeb: IS_WEB.test([...parentWords.slice(-1), ...ownWords].join(' ')),
	};
}, 5000);
