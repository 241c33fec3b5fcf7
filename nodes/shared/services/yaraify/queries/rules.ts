import { readList, unexpectedAnswer, type Answer } from '../../../api/answers';
import type { Client } from '../../../api/client';
import { isZip, unzip } from '../../../base/archive';
import { sha256 } from '../../../base/digest';
import { asFailure } from '../../../base/failure';
import type { Normalized, RecordList } from '../../../base/records';
import { copyOf } from '../../../copies/copy';
import { DOWNLOADS, type Download, type Downloaded } from '../../../copies/table';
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

/** Its records are the names of its files. */
const ARCHIVE: Download<string> = {
	...DOWNLOADS.rulesArchive,
	service: RULES_ARCHIVE,
	fetch: (client, limits) => client.download(RULES_ARCHIVE, '', readRulesArchive, limits),
};

/** It is opened here, so that a damaged one is not kept. One that is too large to open is whole. */
async function readRulesArchive(answer: Answer): Promise<Downloaded<string>> {
	if (!isZip(answer.body)) throw unexpectedAnswer(answer, 'It is not a zip archive');
	const files = await unzip(answer.body).catch((error: unknown) => {
		if (asFailure(error).details.code === 'over_limit') return [];
		throw error;
	});
	return { records: files.map(({ name }) => name), unreadable: [], file: answer.body };
}

export interface RulesArchive {
	zip: Buffer;
	/** Changes only when the archive does. */
	version: string;
	/** Says that it is out of date. */
	caveat?: string;
}

/** The service rebuilds the archive every 5 minutes and asks not to fetch it more often. */
export async function rulesArchive(client: Client): Promise<RulesArchive> {
	const { file: zip = Buffer.of(), caveat } = await copyOf(client, ARCHIVE);
	return { zip, version: sha256(zip), caveat };
}
