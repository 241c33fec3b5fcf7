/**
 * A pattern, and what to write in its place. The function gets the match and its groups. A slow
 * pattern may come with a quick one that any text it matches must match too.
 */
export type Substitution = [
	written: RegExp,
	plain: string | ((...match: string[]) => string),
	hint?: RegExp,
];

export function substitute(text: string, substitutions: readonly Substitution[]): string {
	let result = text;
	for (const [written, plain, hint] of substitutions) {
		if (hint && !hint.test(result)) continue;
		// `replace` is typed for a text or for a function, but not for either.
		result = result.replace(written, plain as string);
	}
	return result;
}
