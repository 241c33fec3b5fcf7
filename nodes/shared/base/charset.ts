/* eslint-disable @n8n/community-nodes/no-restricted-imports -- Node lacks many of the charsets that mails name */
import { decode } from 'iconv-lite';

// Text in a charset, such as `iso-2022-jp`, `utf-16` or `cp1252`. An unknown one is read as UTF-8.
export { decode as decodeText } from 'libmime/lib/charset';

/** Mail libraries refuse UTF-7 because it hides markup, which is just why a phish is written in it. */
export function decodeUtf7(content: Buffer): string {
	return decode(content, 'utf-7');
}
