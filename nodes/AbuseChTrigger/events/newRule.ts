import { RULE_VIEW, type Rule } from '../../shared/services/yaraify/records/rule';
import { recentRules } from '../../shared/services/yaraify/queries/rules';
import { simplify } from '../../shared/fields/output';
import { DAY_MS } from '../../shared/time';
import { defineEvent, type Watch } from '../event';
import { TEXT_IDS } from '../idCodec';

export const newRule = defineEvent({
	value: 'newRule',
	name: 'New Rule',
	action: 'On new YARA rule',
	description: 'A YARA rule is deployed on YARAify',
	fields: {},
	watch: (): Watch<Rule> => ({
		retention: { codec: TEXT_IDS, maxIds: 5000 },
		// How far "recent" reaches is undocumented. After a week away, we say that we cannot tell.
		windowMs: 7 * DAY_MS,
		fetch: async (client) => (await recentRules(client)).map(({ fields }) => fields).reverse(),
		idOf: (rule) => rule.yarahub_uuid,
		prepare: () => ({ toItems: (rules) => rules.map((rule) => simplify(rule, RULE_VIEW)) }),
	}),
});
