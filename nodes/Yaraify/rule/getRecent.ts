import { RULE_VIEW } from '../../shared/services/yaraify/records/rule';
import { recentRules } from '../../shared/services/yaraify/queries/rules';
import { defineOperation } from '../../shared/runtime/operation';
import { listFields, listResults } from '../../shared/fields/output';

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
