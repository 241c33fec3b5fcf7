import { z } from 'zod';

import { isRecord, text, time, viewOf, type Normalized } from '../../../base/records';

/** What a non-public rule has in every text field. */
const CLASSIFIED = 'classified';

export const ruleSchema = z.object({
	yarahub_uuid: z.string(),
	rule_name: text,
	author: text,
	description: text,
	date: text,
	time_stamp: time,
	malpedia_family: text,
	yarahub_license: text,
	yarahub_author_twitter: text,
	yarahub_reference_link: text,
	yarahub_reference_md5: text,
	yarahub_rule_matching_tlp: text,
	yarahub_rule_sharing_tlp: text,
});

export type Rule = z.infer<typeof ruleSchema> & { classified: boolean };

export function readRule(raw: unknown): Normalized<Rule> | undefined {
	if (!isRecord(raw)) return undefined;
	const shown = Object.entries(raw).filter(([, value]) => value !== CLASSIFIED);
	const { data: rule } = ruleSchema.safeParse({
		...Object.fromEntries(shown),
		yarahub_uuid: raw.yarahub_uuid,
	});
	return rule && { raw, fields: { ...rule, classified: raw.rule_name === CLASSIFIED } };
}

export const RULE_VIEW = viewOf<Rule>({ ...ruleSchema.shape, classified: false }, [
	'yarahub_uuid',
	'rule_name',
	'author',
	'description',
	'date',
	'time_stamp',
	'malpedia_family',
	'yarahub_license',
	'yarahub_rule_matching_tlp',
	'yarahub_rule_sharing_tlp',
	'classified',
]);
