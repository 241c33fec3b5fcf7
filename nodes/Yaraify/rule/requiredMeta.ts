import { z } from 'zod';

import { excerpt } from '../../shared/base/failure';
import type { MetaEntry } from '../yara/outline';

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

/** YARA-X also takes fractions and texts in triple quotes, which YARAify's YARA 4 does not. */
const META_VALUE = /^(?:"(?!"").*"|-?(?:\d+(?:[KM]B)?|0x[\da-fA-F]+|0o[0-7]+)|true|false)$/;

const writtenValue = ({ value }: MetaEntry): string => value.map(({ text }) => text).join('');

const textValue = (entry: MetaEntry): string | undefined =>
	/^"(.*)"$/.exec(writtenValue(entry))?.[1];

/** Checks the keys that YARAhub requires. `wireKey` gives the service's own name for a key. */
export function checkMeta(
	meta: MetaEntry[],
	wireKey: (key: string) => string,
): { uuid?: string; problems: string[] } {
	const entriesOf = (key: string): MetaEntry[] =>
		meta.filter((entry) => wireKey(entry.key.text) === wireKey(key));
	const problems = Object.entries(REQUIRED_META).flatMap(([key, { schema, form }]) => {
		const [entry, ...repeats] = entriesOf(key);
		if (repeats.length > 0) return [`${key} is there ${repeats.length + 1} times. Keep one.`];
		if (!entry) return [`${key} is missing (${form}).`];
		return schema.safeParse(textValue(entry)).success ? [] : [`${key} must be ${form}, in quotes.`];
	});
	const required = new Set(Object.keys(REQUIRED_META).flatMap(entriesOf));
	for (const entry of meta.filter((each) => !required.has(each)))
		if (!META_VALUE.test(writtenValue(entry)))
			problems.push(
				`${excerpt(entry.key.text)} must be text in quotes, a whole number, true or false.`,
			);
	return { uuid: entriesOf('yarahub_uuid').map(textValue)[0]?.toLowerCase(), problems };
}
