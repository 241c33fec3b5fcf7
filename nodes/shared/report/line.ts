import { formatCount } from '../base/limits';

/**
 * Our own words, a text from outside, a link to a page of abuse.ch with our label for it, or a bar
 * with its length from 0 to 1, which only HTML draws.
 */
export type Line = Array<
	string | { quote: string } | { link: string; label?: string } | { bar: number }
>;

/** How many values a sentence names. */
const MAX_NAMED = 3;

/** Line breaks, other control characters and direction marks become visible. */
export function oneLine(text: string): string {
	return text.replace(
		/[\p{Cc}\p{Cf}\u2028\u2029]/gu,
		(sign) => `\\u${sign.codePointAt(0)?.toString(16).padStart(4, '0')}`,
	);
}

/** Names the first few, and counts the rest. */
export function named(values: Line[]): Line {
	const more = values.length - MAX_NAMED;
	return [
		...values.slice(0, MAX_NAMED).flatMap((value, at) => [at > 0 ? ', ' : '', ...value]),
		more > 0 ? ` and ${formatCount(more)} more` : '',
	];
}

export const quoted = (quote: string | null): Line => (quote ? [{ quote }] : []);
