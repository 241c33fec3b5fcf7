import { z } from 'zod';

import { excerpt } from '../../../shared/base/failure';
import { outline, type MetaEntry } from './outline';

const tlp = {
	schema: z.string().regex(/^TLP:(WHITE|CLEAR|GREEN|AMBER|RED)$/),
	form: 'TLP:WHITE, TLP:GREEN, TLP:AMBER or TLP:RED',
};

const REQUIRED_META: Record<string, { schema: z.ZodString; form: string }> = {
	date: { schema: z.string().date(), form: 'a date as YYYY-MM-DD' },
	yarahub_uuid: {
		schema: z.string().regex(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i),
		form: 'a version 4 UUID',
	},
	yarahub_license: {
		schema: z.string().regex(/^(CC[0 -]|Creative Commons)/i),
		form: 'a Creative Commons licence such as CC0 1.0',
	},
	yarahub_rule_matching_tlp: tlp,
	yarahub_rule_sharing_tlp: tlp,
	yarahub_reference_md5: {
		schema: z.string().regex(/^[\da-f]{32}$/i),
		form: 'the MD5 of a sample that the rule matches',
	},
};

export type RuleCheck =
	{ name: string; uuid: string; text: string } | { fault: string; problems: string[] };

function withKeysRenamed(
	source: string,
	meta: MetaEntry[],
	rename: (key: string) => string,
): string {
	let copied = 0;
	const pieces = meta.map(({ key }) => {
		const before = source.slice(copied, key.offset);
		copied = key.offset + key.text.length;
		return before + rename(key.text);
	});
	return pieces.join('') + source.slice(copied);
}

/**
 * Checks that the source is one rule with the meta keys YARAhub requires, and gives the text to
 * send. `wireKey` gives the name under which the service wants a meta key.
 */
export function checkRule(typed: string, wireKey: (key: string) => string): RuleCheck {
	// The compiler rejects a byte order mark.
	const source = typed.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
	const found = outline(source);
	if ('problem' in found) return { fault: 'is not a YARA rule', problems: [found.problem] };
	if (found.rules.length !== 1) {
		const names = excerpt(found.rules.map((rule) => rule.name).join(', '));
		return {
			fault: `must hold one rule, but holds ${found.rules.length}`,
			problems: [`YARAify takes one rule at a time. Found: ${names || 'none'}.`],
		};
	}

	const [{ name, meta }] = found.rules;
	const entriesOf = (key: string): MetaEntry[] =>
		meta.filter((entry) => wireKey(entry.key.text) === wireKey(key));
	const problems = Object.entries(REQUIRED_META).flatMap(([key, { schema, form }]) => {
		const [entry, ...repeats] = entriesOf(key);
		if (repeats.length > 0) return [`${key} is there ${repeats.length + 1} times. Keep one.`];
		if (!entry) return [`${key} is missing (${form}).`];
		return schema.safeParse(entry.value).success ? [] : [`${key} must be ${form}, in quotes.`];
	});
	const required = new Set(Object.keys(REQUIRED_META).flatMap(entriesOf));
	for (const { key } of meta.filter((entry) => !entry.isValid && !required.has(entry)))
		problems.push(`${excerpt(key.text)} must be text in quotes, a whole number, true or false.`);
	if (problems.length > 0) return { fault: 'has missing or malformed meta keys', problems };
	const uuid = (entriesOf('yarahub_uuid')[0].value ?? '').toLowerCase();
	return { name, uuid, text: withKeysRenamed(source, meta, wireKey) };
}
