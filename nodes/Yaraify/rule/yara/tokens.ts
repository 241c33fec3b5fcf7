export interface Token {
	kind: 'word' | 'string' | 'regex' | 'symbol' | 'unclosed';
	text: string;
	offset: number;
}

/** Where the string or regular expression opened at `start` ends; -1 if its line ends first. */
function endOfQuoted(source: string, start: number): number {
	for (let at = start + 1; at < source.length && source[at] !== '\n'; at++) {
		if (source[at] === source[start]) return at + 1;
		if (source[at] === '\\' && source[at + 1] !== '\n') at++;
	}
	return -1;
}

/**
 * Splits YARA source so that braces and keywords inside comments, strings and regular expressions
 * do not count. YARA divides with a backslash, so a slash always opens a comment or an expression.
 * A string or expression that is never closed ends the list as one `unclosed` token.
 */
export function* tokenize(source: string): Generator<Token, void, void> {
	const next = /\/\/[^\n]*|\/\*|[$#@!]?\w+|[^ \t\r\n]/g;
	for (let match = next.exec(source); match; match = next.exec(source)) {
		const { 0: text, index: offset } = match;
		if (text.startsWith('//')) continue;
		if (text === '/*') {
			// As in the compiler, a comment may run to the end of the source.
			const close = source.indexOf('*/', offset + 2);
			next.lastIndex = close < 0 ? source.length : close + 2;
		} else if (text === '"' || text === '/') {
			next.lastIndex = endOfQuoted(source, offset);
			if (next.lastIndex < 0) return yield { kind: 'unclosed', text, offset };
			yield {
				kind: text === '"' ? 'string' : 'regex',
				text: source.slice(offset, next.lastIndex),
				offset,
			};
		} else {
			yield { kind: /\w/.test(text) ? 'word' : 'symbol', text, offset };
		}
	}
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
