import { readList } from '../../../api/answers';
import type { Client } from '../../../api/client';
import type { Normalized, RecordList } from '../../../base/records';
import { readRule, type Rule } from '../records/rule';
import { YARAIFY } from '../service';

type RuleList = RecordList<Normalized<Rule>>;

function rules(client: Client, query: string): Promise<RuleList> {
	return client.read(YARAIFY, { query }, (answer) => readList(answer, readRule));
}

export function recentRules(client: Client): Promise<RuleList> {
	return rules(client, 'recent_yararules');
}

export function ownRules(client: Client): Promise<RuleList> {
	return rules(client, 'show_deployed_yara_rules');
}
