/* eslint-disable @n8n/community-nodes/no-restricted-imports -- Node lacks many of the charsets that mails name */
import { decode as decodeAnyCharset } from 'iconv-lite';
import libmime from 'libmime';
import { decode as decodeMailCharset } from 'libmime/lib/charset';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const WIDE_CHARSET = /utf-?(?:16|32)|ucs-?[24]|unicode(?!-1)|10646/i;
/** Mail libraries refuse UTF-7 because it hides markup, which is just why a phish is written in it. */
const UTF7 = /utf-?7$/i;

/** Bytes as text: by their byte order mark, else in the declared charset, else as UTF-8. */
export function decodeText(bytes: Buffer, declared = 'utf-8'): string {
	const opening = bytes.toString('hex', 0, 3);
	for (const [mark, charset] of Object.entries(BYTE_ORDER_MARKS))
		if (opening.startsWith(mark))
			return decodeMailCharset(bytes.subarray(mark.length / 2), charset);
	if (UTF7.test(declared)) return decodeAnyCharset(bytes, 'utf-7');
	// Every ASCII letter has a NUL in a wide charset, so bytes without any can hold no link in it.
	const isMisdeclared = WIDE_CHARSET.test(declared) && !bytes.includes(0);
	return decodeMailCharset(bytes, isMisdeclared ? 'utf-8' : declared);
}

/** Decodes each `=?UTF-8?B?…?=`. */
export function decodeWords(text: string): string {
	return libmime.decodeWords(text);
}

/** Joins the lines that `format=flowed` has broken, which may be inside a link. */
export function decodeFlowed(text: string, deletesSpace: boolean): string {
	return libmime.decodeFlowed(text, deletesSpace);
}
