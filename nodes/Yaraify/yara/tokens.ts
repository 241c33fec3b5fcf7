export interface Token {
	text: string;
	offset: number;
}

/** What is never closed runs to the end of its line or of the source, so no text is read twice. */
const TOKEN = new RegExp(
	[
		/(?<comment>\/\/[^\n]*|\/\*[^]*?(?:\*\/|$))/,
		/"""[^]*?(?:"""|$)/,
		/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/,
		// YARA divides with a backslash, so any other slash opens a regular expression.
		/\/[^/\\\n]*(?:\\.[^/\\\n]*)*\/?/,
		/[$#@!]?\w+|[^ \t\r\n]/,
	]
		.map(({ source }) => source)
		.join('|'),
	'g',
);

/** Splits YARA source so that braces and keywords in comments, strings and expressions do not count. */
export function* tokenize(source: string): Generator<Token, void, void> {
	for (const { 0: text, index: offset, groups } of source.matchAll(TOKEN))
		if (!groups?.comment) yield { text, offset };
}

/** The tokens must be in the order of the source. */
export function replaceTokens(
	source: string,
	tokens: Token[],
	replace: (text: string) => string,
): string {
	let copied = 0;
	const pieces = tokens.map(({ text, offset }) => {
		const before = source.slice(copied, offset);
		copied = offset + text.length;
		return before + replace(text);
	});
	return pieces.join('') + source.slice(copied);
}

/** YARA rejects a byte order mark. */
export function cleanSource(typed: string): string {
	return typed.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Whether the text opens as a rule file does and gets as far as a condition. */
export function declaresRule(source: string): boolean {
	let opened = false;
	for (const { text } of tokenize(source)) {
		if (!opened && !['import', 'include', 'private', 'global', 'rule'].includes(text)) return false;
		opened = true;
		if (text === 'condition') return true;
	}
	return false;
}
