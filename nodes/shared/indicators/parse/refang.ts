import { substitute, type Substitution } from './substitution';

/** A sign or word in one pair of brackets, with a space after it only if there is one before. */
const BRACKETED =
	/ ?(?:\[ ?([.:@/]|:\/\/|dot|at) ?\]|\( ?([.:@]|:\/\/|dot|at) ?\)|\{ ?([.:@]|:\/\/|dot|at) ?\})(?:(?<= [[({][^[({]{1,5}) )?/gi;
/** Soft hyphens, zero-width and direction marks, which come along from web pages and chats. */
export const INVISIBLE = /[\u00AD\u200B-\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g;

const HTTP = String.raw`h(?:tt|xx|xt|tx|\*\*|__|\[tt\]|\[t\]t|t\[t\]|\[xx\])p`;
/** The slashes as they get mangled, but not inside another URL, whose path may hold anything. */
const SLASHES = String.raw`(?::\/\/|(?:\/\/|:\/|:\\\\| :\/\/)(?=\w)(?<!\/\S{6,200}))`;

/**
 * In order. The dots here also occur by accident, so they come back as plain dots, and the name
 * still needs a known ending.
 */
export const REPAIRS: Substitution[] = [
	// Only before the slashes, so the letters stay as they are in a path.
	[new RegExp(String.raw`(?<![a-z\d])(?!https?:\/\/)${HTTP}${SLASHES}`, 'gi'), 'http://'],
	[
		new RegExp(String.raw`(?<![a-z\d])(?!https?:\/\/)${HTTP}(?:s|\[s\])${SLASHES}`, 'gi'),
		'https://',
	],
	[/(?<![a-z\d])(s|t|)fxp(s?):\/\//gi, '$1ftp$2://'],
	// A space between the scheme and a host.
	[/:\/\/ (?<=(?<![\w/])(?:http|ftp)s?:\/\/ )(?=[\w-]{1,63}(?:\uE000|[[\\]?\.\]?)\w)/gi, '://'],
	// A scheme in front of a URL that had one.
	[/(?:https?:\/\/){1,8}(https?:\/\/)/gi, '$1'],
	// Half a pair of brackets.
	[/\[\.(?<=[a-z\d]..)(?=[a-z\d])(?![\w-]{1,63}\])|\.\](?<=[a-z\d]..)(?=[a-z\d])/gi, '.'],
	// As in a regular expression, but not the `\.cache` of a Windows path.
	[/\\\.(?<=[a-z\d]..)(?=[a-z\d])(?<!(?:\\\w|\$)[\w .-]{0,60}..)(?![\w-]{1,63}\\\w)/gi, '.'],
];

/** Only where what stands before a dot rules out "the dot com era". */
export const SPELLED_DOTS: Substitution[] = [
	[/ dot (?=[a-z\d])(?<=(?::\/\/|\w@|\b(?=www[ .]))(?:[^\s/@]{1,63} dot ){1,8})/gi, '.'],
	[/\b(\d{1,3}) dot (\d{1,3}) dot (\d{1,3}) dot (?=\d)/gi, '$1.$2.$3.'],
	[/ AT (?<=[a-z\d] AT )([a-z\d.-]{1,63}) DOT (?=[a-z]{2})/g, '@$1.'],
	[/ DOT (?<=[a-z\d] DOT )(?=(?:com|net|org|example)\b)/g, '.'],
];

/** Most values are not defanged, and this quick test saves them the repairs. */
const PLAIN_VALUE = /^(?:https?:\/\/)?(?:[\w.@?=&%#-]|:\d|\/(?!\/)){0,300}$/;

/** A dot in brackets becomes `dot`, so a caller can see where one was. */
export function withoutBrackets(text: string, dot: string): string {
	return text.replace(BRACKETED, (_, square?: string, round?: string, curly?: string) => {
		const sign = (square ?? round ?? curly ?? '').toLowerCase();
		if (sign === '.' || sign === 'dot') return dot;
		return sign === 'at' ? '@' : sign;
	});
}

/** Undoes defanging. */
export function refang(text: string, dot = '.'): string {
	if (PLAIN_VALUE.test(text)) return text;
	const unbracketed = withoutBrackets(text.replace(INVISIBLE, ''), dot);
	return substitute(substitute(unbracketed, REPAIRS), SPELLED_DOTS);
}

/** Makes a canonical indicator safe to paste: nothing in it becomes a link. */
export function defang(indicator: string): string {
	const scheme = /^([a-z]+):\/\//.exec(indicator);
	if (scheme) {
		const name = scheme[1].replace(/^http/, 'hxxp').replace(/^ftp$/, 'fxp');
		return `${name}://${indicator.slice(scheme[0].length).replaceAll('.', '[.]')}`;
	}
	if (indicator.includes('.')) return indicator.replaceAll('.', '[.]').replace('@', '[@]');
	return indicator.replaceAll(':', '[:]');
}
