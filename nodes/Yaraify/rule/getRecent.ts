import { RULE_VIEW } from '../../shared/api/records/rule';
import { recentRules } from '../../shared/api/yaraify/rules';
import { defineOperation } from '../../shared/operation/operation';
import { listFields, listResults } from '../../shared/operation/output';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent rules',
	description: 'List the YARA rules that anyone deployed lately',
	query: 'recent_yararules',
	fields: listFields(RULE_VIEW),
	run: async (input, { client }) => listResults(await recentRules(client), RULE_VIEW, input),
});
