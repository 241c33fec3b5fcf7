import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { isZip } from '../../../archive';
import { Failure } from '../../../failure';
import { ProcessCache } from '../../../transport/processCache';
import { declaresRule } from '../yara/tokens';
import { confirmation, dataList, unexpectedAnswer } from '../../../api/answers';
import type { Client } from '../../../api/client';
import { shapeRule, type Rule } from '../records/rule';
import { rawRecord, type Shaped } from '../../../records';
import { RULES_ARCHIVE, YARAIFY } from '../service';

const readRules = dataList(
	YARAIFY,
	z.array(rawRecord({ yarahub_uuid: z.string() }).transform(shapeRule)),
);

export function recentRules(client: Client): Promise<Array<Shaped<Rule>>> {
	return client.read(YARAIFY, { query: 'recent_yararules' }, readRules);
}

export function ownRules(client: Client): Promise<Array<Shaped<Rule>>> {
	return client.read(YARAIFY, { query: 'show_deployed_yara_rules' }, readRules);
}

export function deployRule(client: Client, name: string, ruleText: string): Promise<IDataObject> {
	const content = Buffer.from(ruleText);
	const part = { name: 'yara_file', fileName: `${name}.yar`, contentType: 'text/plain', content };
	return client.upload(YARAIFY, [part], (answer) => confirmation(YARAIFY, answer));
}

export function deleteRule(client: Client, uuid: string): Promise<IDataObject> {
	return client.write(YARAIFY, { query: 'delete_yara_rule', yarahub_uuid: uuid }, (answer) => {
		if (!answer.empty) return confirmation(YARAIFY, answer);
		throw new Failure('refused', 'YARAify has no such rule of yours', 'Pick a rule from the list.');
	});
}

/** The answer is the bare rule, so only its text tells it from an error page. */
export function ruleText(client: Client, uuid: string): Promise<string | undefined> {
	return client.read(YARAIFY, { query: 'get_yara_rule', uuid }, (answer) => {
		if (answer.empty) return undefined;
		const text = new TextDecoder().decode(answer.body);
		if (declaresRule(text)) return text;
		throw unexpectedAnswer(YARAIFY, answer, 'It is not a YARA rule');
	});
}

const archives = new ProcessCache<Buffer>();

/** The service rebuilds the archive every 5 minutes and asks not to fetch it more often. */
export function rulesArchive(client: Client): Promise<Buffer> {
	const { credential, session } = client;
	return session.share('rules archive', () =>
		archives.get(credential.rulesArchiveUrl, session, () =>
			client.fetchPublic(RULES_ARCHIVE, (answer) => {
				if (isZip(answer.body)) return answer.body;
				throw unexpectedAnswer(RULES_ARCHIVE, answer, 'It is not a zip archive');
			}),
		),
	);
}
