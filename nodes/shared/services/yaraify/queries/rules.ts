import type { IDataObject } from 'n8n-workflow';

import { declaresRule } from '../../../../Yaraify/rule/yara/tokens';
import { confirmation, readList, unexpectedAnswer } from '../../../api/answers';
import type { Client } from '../../../api/client';
import type { Service } from '../../../api/service';
import { isZip, unzip, type ArchivedFile } from '../../../base/archive';
import { asFailure, Failure } from '../../../base/failure';
import type { Normalized, RecordList } from '../../../base/records';
import { SharedCache } from '../../../transport/sharedCache';
import { readRule, type Rule } from '../records/rule';
import { RULES_ARCHIVE, YARAIFY } from '../service';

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

const DEPLOYMENTS: Service = {
	...YARAIFY,
	advice: 'Check that the rule compiles with yara, and that no other rule has its name or UUID.',
};

export function deployRule(client: Client, name: string, ruleText: string): Promise<IDataObject> {
	const content = Buffer.from(ruleText);
	const part = { name: 'yara_file', fileName: `${name}.yar`, contentType: 'text/plain', content };
	return client.upload(DEPLOYMENTS, [part], confirmation);
}

export function deleteRule(client: Client, uuid: string): Promise<IDataObject> {
	return client.write(YARAIFY, { query: 'delete_yara_rule', yarahub_uuid: uuid }, (answer) => {
		if (!answer.empty) return confirmation(answer);
		throw new Failure('refused', 'YARAify has no such rule of yours', 'Pick a rule from the list.');
	});
}

/** The answer is the bare rule, so only its text tells it from an error page. */
export function ruleText(client: Client, uuid: string): Promise<string | undefined> {
	return client.read(YARAIFY, { query: 'get_yara_rule', uuid }, (answer) => {
		if (answer.empty) return undefined;
		const text = client.credential.redact(new TextDecoder().decode(answer.body));
		if (declaresRule(text)) return text;
		throw unexpectedAnswer(answer, 'It is not a YARA rule');
	});
}

export interface RulesArchive {
	zip: Buffer;
	/** A failure when the zip is whole, but holds more than can be extracted. */
	files: ArchivedFile[] | Failure;
}

const archives = new SharedCache<RulesArchive>();

/** The service rebuilds the archive every 5 minutes and asks not to fetch it more often. */
export function rulesArchive(client: Client): Promise<RulesArchive> {
	return client.cached(archives, RULES_ARCHIVE, (shared) =>
		shared.download(RULES_ARCHIVE, '', async (answer) => {
			if (!isZip(answer.body)) throw unexpectedAnswer(answer, 'It is not a zip archive');
			// Opened here, so that a damaged one is not kept.
			const files = await unzip(answer.body).catch(asFailure);
			if (files instanceof Failure && files.details.code !== 'over_limit') throw files;
			return { zip: answer.body, files };
		}),
	);
}
