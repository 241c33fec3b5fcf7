import { ruleText } from '../../shared/services/yaraify/queries/rules';
import { defineOperation } from '../../shared/runtime/operation';
import { ruleField } from '../dropdowns';

export const download = defineOperation({
	value: 'download',
	name: 'Download',
	action: 'Download rule',
	description: 'Fetch the text of a rule that is shared as TLP:WHITE',
	query: 'get_yara_rule',
	fields: { rule: ruleField },
	async run({ rule }, { client }) {
		const text = await ruleText(client, rule);
		return [
			{ json: { found: text !== undefined, yarahub_uuid: rule, ...(text && { rule_text: text }) } },
		];
	},
});
