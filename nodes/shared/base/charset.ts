/* eslint-disable @n8n/community-nodes/no-restricted-imports -- Node lacks many of the charsets that mails name */
import { decode } from 'iconv-lite';
import libmime from 'libmime';

// Text in a charset, such as `iso-2022-jp`, `utf-16` or `cp1252`. An unknown one is read as UTF-8.
export { decode as decodeText } from 'libmime/lib/charset';

/** Mail libraries refuse UTF-7 because it hides markup, which is just why a phish is written in it. */
export function decodeUtf7(content: Buffer): string {
	return decode(content, 'utf-7');
}

/** Decodes each `=?UTF-8?B?…?=`. */
export function decodeWords(text: string): string {
	return libmime.decodeWords(text);
}

/** Joins the lines that `format=flowed` has broken, which may be inside a link. */
export function decodeFlowed(text: string, deletesSpace: boolean): string {
	return libmime.decodeFlowed(text, deletesSpace);
}
