import { defineOperation } from '../../shared/runtime/operation';
import { deleteRule } from '../../shared/services/yaraify/queries/rules';
import { ruleField } from '../dropdowns';

export const deleteOwn = defineOperation({
	value: 'delete',
	name: 'Delete',
	action: 'Delete rule',
	description: 'Remove one of your own rules from YARAify for good',
	query: 'delete_yara_rule',
	caveat: null,
	fields: { rule: ruleField },
	async run({ rule }, { client, once }) {
		await once('delete', () => deleteRule(client, rule));
		return [{ json: { deleted: true, yarahub_uuid: rule } }];
	},
});
