import { excerpt } from '../../../shared/base/failure';
import { tokenize, type Token } from './tokens';

export interface MetaEntry {
	key: Token;
	/** Without its quotes; `undefined` when the value is not a string. */
	value: string | undefined;
	/** YARA takes a string, a whole number, true or false. */
	isValid: boolean;
}

export interface RuleOutline {
	name: string;
	meta: MetaEntry[];
}

const UNCLOSED: Record<string, string> = {
	'"': 'A string',
	'/': 'A regular expression',
};

function isName(token: Token | undefined): token is Token {
	return token?.kind === 'word' && /^[a-z_]/i.test(token.text);
}

function metaOf(body: Token[]): MetaEntry[] {
	const meta: MetaEntry[] = [];
	if (body[0].text !== 'meta') return meta;
	for (let at = 2; isName(body[at]) && body[at + 1]?.text === '=';) {
		// Up to the next key or section, so that a value YARA would refuse hides none of the keys after it.
		let end = at + 3;
		while (end < body.length && !['=', ':'].includes(body[end + 1]?.text)) end++;
		const value = body.slice(at + 2, end);
		const isString = value.length === 1 && value[0].kind === 'string';
		const written = value.map(({ text }) => text).join('');
		meta.push({
			key: body[at],
			value: isString ? written.slice(1, -1) : undefined,
			isValid: isString || /^(-?(\d+([KM]B)?|0x[\da-fA-F]+|0o[0-7]+)|true|false)$/.test(written),
		});
		at = end;
	}
	return meta;
}

function closingBrace(tokens: Token[], open: number): number {
	for (let at = open, depth = 0; at < tokens.length; at++) {
		if (tokens[at].text === '{') depth++;
		if (tokens[at].text === '}' && --depth === 0) return at;
	}
	return -1;
}

function hasCondition(body: Token[]): boolean {
	return body.some(
		({ text }, at) => text === 'condition' && body[at + 1]?.text === ':' && body[at + 2],
	);
}

/** The rules a source declares, or what is wrong with its structure. It does not compile them. */
export function outline(source: string): { rules: RuleOutline[] } | { problem: string } {
	const tokens = [...tokenize(source)];
	const lineOf = (token: Token): number => source.slice(0, token.offset).split('\n').length;
	const foreign = tokens.find(({ kind, text }) => kind === 'symbol' && /[^!-~]/.test(text));
	if (foreign) {
		const code = foreign.text.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
		const name = /\s/.test(foreign.text) ? 'a no-break or other special space' : 'a character';
		const problem = `Line ${lineOf(foreign)} has ${name} (U+${code}) that YARA takes only in a string or a comment.`;
		return { problem };
	}
	const last = tokens.at(-1);
	if (last?.kind === 'unclosed') {
		return { problem: `${UNCLOSED[last.text]} on line ${lineOf(last)} is never closed.` };
	}

	const rules: RuleOutline[] = [];
	let at = 0;
	const take = (text: string): boolean => tokens[at]?.text === text && ++at > 0;
	const expected = (what: string): { problem: string } => {
		const token = tokens.at(at);
		const found = token ? `line ${lineOf(token)} has ${excerpt(token.text)}` : 'the text ends';
		return { problem: `Expected ${what}, but ${found}.` };
	};

	while (at < tokens.length) {
		if (take('include')) return { problem: 'It has an include, which YARAify cannot follow.' };
		if (take('import')) {
			if (tokens[at]?.kind !== 'string') return expected('a module name in quotes');
			at++;
			continue;
		}
		while (take('private') || take('global'));
		if (!take('rule')) return expected('a rule');
		if (!isName(tokens[at])) return expected('the name of the rule');
		const name = tokens[at++].text;
		if (take(':')) {
			if (!isName(tokens[at])) return expected('a tag');
			while (isName(tokens[at])) at++;
		}
		if (tokens[at]?.text !== '{') return expected('{');
		const end = closingBrace(tokens, at);
		if (end < 0) return { problem: `The rule ${excerpt(name)} has no closing brace.` };
		const body = tokens.slice(at + 1, end);
		if (!hasCondition(body)) return { problem: `The rule ${excerpt(name)} has no condition.` };
		rules.push({ name, meta: metaOf(body) });
		at = end + 1;
	}
	return { rules };
}
