import { RULE_VIEW, type Rule } from '../../shared/services/yaraify/records/rule';
import { recentRules } from '../../shared/services/yaraify/queries/rules';
import { simplify, type Normalized } from '../../shared/base/records';
import { DAY_MS } from '../../shared/base/time';
import { defineEvent, oldestFirst, type Watch } from '../event';
import { LATEST_IDS } from '../seen';

export const newRule = defineEvent({
	value: 'newRule',
	name: 'New Rule',
	action: 'On new YARA rule',
	description: 'A YARA rule is deployed on YARAify',
	fields: {},
	watch: (): Watch<Normalized<Rule>> => ({
		retention: LATEST_IDS,
		// How far "recent" reaches is undocumented. After a week away, we say that we cannot tell.
		windowMs: 7 * DAY_MS,
		neverEmpty: true,
		fetch: async ({ client }) => oldestFirst(await recentRules(client)),
		idOf: ({ fields }) => fields.yarahub_uuid,
		timeOf: ({ fields }) => fields.time_stamp,
		toItems: ({ records }) => records.map(({ fields }) => simplify(fields, RULE_VIEW)),
	}),
});
