import { isZip, unzip } from '../base/archive';
import type { RecordList, RecordReader } from '../base/records';
import type { RequestLimits } from '../transport/session';
import { readKeyedList, unexpectedAnswer, type Answer } from './answers';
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
		return await readKeyedList(answer, answer.json, 'id', read);
	};
	return client.download(service, path, parse, limits);
}
