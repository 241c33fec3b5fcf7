import { unexpectedAnswer, type Answer } from '../../shared/api/answers';
import type { Client } from '../../shared/api/client';
import { isZip, unzip } from '../../shared/base/archive';
import { asFailure } from '../../shared/base/failure';
import { mapInTurns } from '../../shared/base/turns';
import { copyOf } from '../../shared/copies/copy';
import { DOWNLOADS, type Download, type Downloaded } from '../../shared/copies/table';
import { RULES_ARCHIVE } from '../../shared/services/yaraify/service';
import { declaresRule } from './tokens';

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
	/** Says that it is out of date. */
	caveat?: string;
}

/** The service rebuilds the archive every 5 minutes and asks not to fetch it more often. */
export async function rulesArchive(client: Client): Promise<RulesArchive> {
	const { file: zip = Buffer.of(), caveat } = await copyOf(client, ARCHIVE);
	return { zip, caveat };
}

/** The files of the rules archive that hold rules. */
export async function ruleFilesIn(zip: Buffer): Promise<Array<{ name: string; text: string }>> {
	const files = await mapInTurns(await unzip(zip), ({ name, content }) => {
		const text = new TextDecoder().decode(content);
		return /\.yara?$/i.test(name) || declaresRule(text) ? [{ name, text }] : [];
	});
	return files.flat();
}
