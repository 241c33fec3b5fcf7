import { INVISIBLE } from './refang';

const ALREADY_DEFANGED = String.raw`\[(?:[.。．｡:@]|://|\\\\)\]`;
/** A time, the port of an IPv4 address, or the colon after a JSON key. No client makes a link of these. */
const HARMLESS = String.raw`(?<![\w:])(?:\d{4}-\d\d-\d\dT)?\d{1,5}(?::\d{1,5}){1,2}Z?(?![\w:])|":`;
/** Any dot in a word, since clients differ in the endings they know. `\\` opens a network share. */
const LINKING_SIGN = String.raw`[.。．｡](?=[^\s\p{P}]|[-_%])|[:@](?=\S)|\\\\`;
const SIGNS = new RegExp(`${ALREADY_DEFANGED}|${HARMLESS}|(${LINKING_SIGN})`, 'gu');

/** Makes any text safe to post: no chat or mail client finds a link or an address in it. */
export function defangText(text: string): string {
	return text
		.replace(INVISIBLE, '')
		.replace(SIGNS, (kept, sign?: string) => (sign ? `[${sign}]` : kept))
		.replace(/http(?=s?\[:)/gi, 'hxxp');
}
