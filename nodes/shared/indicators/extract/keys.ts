import { memoized } from '../../base/memoized';
import { matchAt, matchesAt } from './matchAt';

// How keys and their values are written in a text.

/** In `"ja3":{"hash":`, the outer key is the one that says what the value is. */
const INNER_KEY = String.raw`(?:\\?": ?\{[^{}]{0,200}?"(?:name|hash|md5|sha1|sha256))?`;
/** From a key to its value: in JSON and its arrays, in `key=value`, and in XML. */
const ASSIGNMENT = String.raw`(?:\\?["']? ?[:=][ \t]{0,9}(?:\[\s{0,20}(?:"[^"]{0,80}",\s{0,20}){0,9})?\\?["'<]?|["']?>)`;
const KEY_BEFORE = new RegExp(
	String.raw`(?<=((?:[a-z][a-z\d]{0,11} ){0,2}[\w.-]{1,40})${INNER_KEY}${ASSIGNMENT})`,
	'iy',
);

/** The start of the text counts too, since a chunk may start between two members. */
const MEMBER_START = /(?<=(?:^|[{,])\s{0,99}\\?["'])/y;
const MEMBER_VALUE =
	/\\?["'] ?:\s{0,99}(?:\\?["'[{]|(?:-?[\d.e+]{1,30}|true|false|null|none)\s{0,99}(?:[,}]|$))/iy;
const BRACE_REACH = 4096;

/** The key of the value that opens at `start`, with the words before it: `Account Name`. */
export function keyBefore(text: string, start: number): string {
	return matchAt(KEY_BEFORE, text, start)?.[1] ?? '';
}

/** Makes the test of whether a key ends in the pattern `keys`. */
export function endsIn(keys: string): (key: string) => boolean {
	const pattern = new RegExp(`(?:${keys})$`, 'i');
	return memoized((key: string) => pattern.test(key), 1000);
}

/** Whether the text from `start` to `end` is quoted, and followed by a value, as a member's key is. */
export function isWrittenAsKey(text: string, start: number, end: number): boolean {
	return matchesAt(MEMBER_VALUE, text, end) && matchesAt(MEMBER_START, text, start);
}

/** Whether an object opens shortly before `start`. */
export function followsBrace(text: string, start: number): boolean {
	return text.slice(Math.max(0, start - BRACE_REACH), start).includes('{');
}
