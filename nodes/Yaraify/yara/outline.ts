import { tokenize, type Token } from './tokens';

export interface MetaEntry {
	key: Token;
	value: Token[];
}

export interface RuleOutline {
	name: string;
	text: string;
	isGlobal: boolean;
	meta: MetaEntry[];
}

function metaOf(body: Token[]): MetaEntry[] {
	const meta: MetaEntry[] = [];
	if (body[0]?.text !== 'meta') return meta;
	for (let at = 2; body[at + 1]?.text === '=';) {
		// A value runs up to the next key or section.
		let end = at + 3;
		while (end < body.length && !['=', ':'].includes(body[end + 1]?.text)) end++;
		meta.push({ key: body[at], value: body.slice(at + 2, end) });
		at = end;
	}
	return meta;
}

function ruleOf(source: string, tokens: Token[]): RuleOutline {
	const words = tokens.map(({ text }) => text);
	return {
		name: words[words.indexOf('rule') + 1],
		text: source.slice(tokens[0].offset, tokens[tokens.length - 1].offset + 1),
		isGlobal: words.includes('global'),
		meta: metaOf(tokens.slice(words.indexOf('{') + 1)),
	};
}

/** The imports and rules of a source, which the compiler does not list. It judges nothing. */
export function outline(source: string): { imports: string[]; rules: RuleOutline[] } {
	const imports: string[] = [];
	const rules: RuleOutline[] = [];
	let statement: Token[] = [];
	let depth = 0;
	for (const token of tokenize(source)) {
		statement.push(token);
		if (token.text === '{') depth++;
		if (statement[0].text === 'import' && statement.length === 2)
			imports.push(`import ${token.text}`);
		else if (token.text === '}' && --depth === 0) rules.push(ruleOf(source, statement));
		else continue;
		statement = [];
	}
	return { imports, rules };
}
