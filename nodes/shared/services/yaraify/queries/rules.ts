import { readList, unexpectedAnswer } from '../../../api/answers';
import type { Client } from '../../../api/client';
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
