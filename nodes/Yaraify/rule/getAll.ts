import { RULE_VIEW } from '../../shared/services/yaraify/records/rule';
import { ownRules } from '../../shared/services/yaraify/queries/rules';
import { defineOperation } from '../../shared/runtime/operation';
import { listFields, listResults } from '../../shared/fields/output';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many rules',
	description: 'List the YARA rules that you have deployed',
	query: 'show_deployed_yara_rules',
	fields: listFields(RULE_VIEW),
	run: async (input, { client }) => listResults((await ownRules(client)).records, RULE_VIEW, input),
});
