import { listFields, listResults } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { ownRules, recentRules } from '../../shared/services/yaraify/queries/rules';
import { RULE_VIEW } from '../../shared/services/yaraify/records/rule';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent rules',
	description: 'List the YARA rules that anyone deployed lately',
	query: 'recent_yararules',
	fields: listFields(RULE_VIEW),
	run: async (input, { client }) =>
		listResults((await recentRules(client)).records, RULE_VIEW, input),
});

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many rules',
	description: 'List the YARA rules that you have deployed',
	query: 'show_deployed_yara_rules',
	fields: listFields(RULE_VIEW),
	run: async (input, { client }) => listResults((await ownRules(client)).records, RULE_VIEW, input),
});
