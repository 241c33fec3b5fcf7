import { unexpectedAnswer } from '../../shared/api/answers';
import type { Client } from '../../shared/api/client';
import { defineOperation } from '../../shared/runtime/operation';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { ruleField } from '../dropdowns';
import { declaresRule } from '../yara/tokens';

/** The answer is the bare rule, so only its text tells it from an error page. */
function ruleText(client: Client, uuid: string): Promise<string | undefined> {
	return client.read(YARAIFY, { query: 'get_yara_rule', uuid }, (answer) => {
		if (answer.empty) return undefined;
		const text = client.credential.redact(new TextDecoder().decode(answer.body));
		if (declaresRule(text)) return text;
		throw unexpectedAnswer(answer, 'It is not a YARA rule');
	});
}

export const download = defineOperation({
	value: 'download',
	name: 'Download',
	action: 'Download rule',
	description: 'Fetch the text of a rule that is shared as TLP:WHITE',
	query: 'get_yara_rule',
	fields: { rule: ruleField },
	async run({ rule }, { client }) {
		const text = await ruleText(client, rule);
		if (text !== undefined) return [{ json: { found: true, yarahub_uuid: rule, rule_text: text } }];
		const reason =
			'YARAify gives out only rules whose yarahub_rule_sharing_tlp is TLP:WHITE, even to their author. If this one is, check the UUID.';
		return [{ json: { found: false, yarahub_uuid: rule, reason } }];
	},
});
