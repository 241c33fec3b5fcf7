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
		if (text !== undefined) return [{ json: { found: true, yarahub_uuid: rule, rule_text: text } }];
		const reason =
			'YARAify gives out only rules whose yarahub_rule_sharing_tlp is TLP:WHITE, even to their author. If this one is, check the UUID.';
		return [{ json: { found: false, yarahub_uuid: rule, reason } }];
	},
});
