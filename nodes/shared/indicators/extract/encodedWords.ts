import type * as Mime from '../../base/mime';

const ENCODED_WORDS =
	/=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=(?:\s*=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=)*/gi;

let library: typeof Mime | undefined;

/** Loaded on first use, so that n8n's start does not wait for it. */
export function mime(): typeof Mime {
	// eslint-disable-next-line @typescript-eslint/no-require-imports
	return (library ??= require('../../base/mime') as typeof Mime);
}

/** As in the subject of a pasted mail, or in a mail server's log. */
export function decodeEncodedWords(text: string): string {
	return text.replace(ENCODED_WORDS, (words) => mime().decodeWords(words));
}
