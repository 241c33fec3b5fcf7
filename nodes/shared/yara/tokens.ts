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
 * Something that is never closed ends the list as one `unclosed` token.
 */
export function* tokenize(source: string): Generator<Token> {
	const next = /\/\/[^\n]*|\/\*|[$#@!]?\w+|\S/g;
	for (let match = next.exec(source); match; match = next.exec(source)) {
		const { 0: text, index: offset } = match;
		if (text.startsWith('//')) continue;
		if (text !== '/*' && text !== '"' && text !== '/') {
			yield { kind: /\w/.test(text) ? 'word' : 'symbol', text, offset };
			continue;
		}
		const close = text === '/*' ? source.indexOf('*/', offset + 2) : endOfQuoted(source, offset);
		if (close < 0) {
			yield { kind: 'unclosed', text, offset };
			return;
		}
		next.lastIndex = text === '/*' ? close + 2 : close;
		if (text === '/*') continue;
		yield { kind: text === '"' ? 'string' : 'regex', text: source.slice(offset, close), offset };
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
