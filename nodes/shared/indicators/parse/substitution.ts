/** A pattern, and what to write in its place. The function gets the match and its groups. */
export type Substitution = [written: RegExp, plain: string | ((...match: string[]) => string)];

export function substitute(text: string, substitutions: readonly Substitution[]): string {
	let result = text;
	for (const [written, plain] of substitutions) {
		// `replace` is typed for a text or for a function, but not for either.
		result = result.replace(written, plain as string);
	}
	return result;
}
