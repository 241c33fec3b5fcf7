import { isZip, unzip } from '../base/archive';
import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import type { RecordList, RecordReader } from '../base/records';
import type { RequestLimits } from '../transport/session';
import { notEmpty, readKeyedList, unexpectedAnswer, type Answer } from './answers';
import { decodeBody } from './bodies';
import type { Client } from './client';
import type { Service } from './service';

/** The entry's name follows no rule, so the only one is taken. */
async function unzipped(answer: Answer, { credential }: Client): Promise<Answer> {
	const files = isZip(answer.body) ? await unzip(answer.body).catch(() => []) : [];
	if (files.length !== 1) throw unexpectedAnswer(answer, 'It is not a whole zip of one file');
	const [{ content: body }] = files;
	return { ...answer, body, json: await decodeBody(answer.service, body, credential) };
}

/** A JSON bulk file, zipped or not. Each record gets its key as `id`. Its address holds the Auth-Key. */
export function downloadExport<T>(
	client: Client,
	service: Service,
	fileName: string,
	read: RecordReader<T>,
	limits?: RequestLimits,
): Promise<RecordList<T>> {
	const path = `${service.exportPath}${encodeURIComponent(client.credential.authKey)}/${fileName}`;
	const parse = async (received: Answer): Promise<RecordList<T>> => {
		const answer = fileName.endsWith('.zip') ? await unzipped(received, client) : received;
		const list = await readKeyedList(answer, answer.json, 'id', read);
		return notEmpty(list, `${service.name}'s export`);
	};
	return client.download(service, path, parse, limits);
}

/**
 * An export that has lost most of its records would unblock them all. `before` is the usable size of
 * a copy that can serve instead, and with that at hand a tenth of unusable rows is too many.
 */
export function requireUsable(
	{ name }: Service,
	{ usable, rows, before }: { usable: number; rows: number; before?: number },
): void {
	const needed = Math.ceil(before === undefined ? rows / 2 : Math.max(before / 2, 0.9 * rows));
	if (usable >= needed) return;
	const advice = `It has ${formatCount(usable)} usable records, where at least ${formatCount(needed)} were expected. Try again later.`;
	throw new Failure('refused', `${name} sent an incomplete export`, advice);
}
