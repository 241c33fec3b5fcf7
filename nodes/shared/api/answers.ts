import type { IDataObject } from 'n8n-workflow';

import { excerpt, Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import { isRecord, type RecordList, type RecordReader, type Schema } from '../base/records';
import { forEachInTurns } from '../base/turns';
import { MISDIRECTED, type Service } from './service';

export interface Answer {
	service: Service;
	body: Buffer;
	/** The parsed body, with any secret taken out; `undefined` when it is not JSON. */
	json: unknown;
	status?: string;
	/** The service's word for "nothing found" came. */
	empty?: boolean;
	warn(message: string): void;
}

export function isPage(body: Buffer): boolean {
	return /^\s*</.test(body.toString('utf8', 0, 64));
}

export function unexpectedAnswer({ service, body }: Answer, problem: string): Failure {
	return new Failure(
		'unreadable',
		`${service.name} sent an answer that cannot be read`,
		`${isPage(body) ? 'It is an HTML page' : problem}. This is not a "nothing found". ${MISDIRECTED.advice}`,
		{ code: 'unexpected_answer' },
	);
}

function wrongShape(answer: Answer, place: string): Failure {
	if (answer.json === undefined) return unexpectedAnswer(answer, 'It is not JSON');
	const at = place ? ` at ${excerpt(place)}` : '';
	return unexpectedAnswer(answer, `Its shape is not the known one${at}`);
}

/** Checks an answer's JSON against what the caller is going to read. */
export function parseAnswer<T>(answer: Answer, schema: Schema<T>): T {
	const parsed = schema.safeParse(answer.json);
	if (parsed.success) return parsed.data;
	throw wrongShape(answer, parsed.error.issues[0].path.join('.'));
}

/** An answer about one thing; `undefined` for "nothing found". */
export function readRecord<T>(
	answer: Answer,
	value: unknown,
	read: RecordReader<T>,
): T | undefined {
	if (answer.empty) return undefined;
	const record = read(value);
	if (record === undefined) throw wrongShape(answer, '');
	return record;
}

/** What the envelope holds under this key. */
export function contentOf({ json }: Answer, key = 'data'): unknown {
	return isRecord(json) ? json[key] : undefined;
}

/** One unreadable record costs only itself. When most are, the answer is not what we think it is. */
async function readEach<V, T>(
	answer: Answer,
	values: V[],
	expand: (value: V) => unknown,
	read: RecordReader<T>,
): Promise<RecordList<T>> {
	const list: RecordList<T> = { records: [], unreadable: [] };
	await forEachInTurns(values, (entry) => {
		const value = expand(entry);
		const record = read(value);
		if (record === undefined) list.unreadable.push(excerpt(JSON.stringify(value)));
		else list.records.push(record);
	});
	if (list.unreadable.length === 0) return list;
	const share = `${formatCount(list.unreadable.length)} of ${formatCount(values.length)} records`;
	if (list.unreadable.length > list.records.length)
		throw unexpectedAnswer(answer, `${share} do not have the known shape`);
	answer.warn(
		`${answer.service.name}: ${share} cannot be read and were left out. The first: ${list.unreadable[0]}`,
	);
	return list;
}

/** The list in the envelope; "nothing found" is an empty one. */
export async function readList<T>(
	answer: Answer,
	read: RecordReader<T>,
	key = 'data',
): Promise<RecordList<T>> {
	const values = answer.empty ? [] : contentOf(answer, key);
	if (answer.status === undefined || !Array.isArray(values)) throw wrongShape(answer, key);
	return await readEach(answer, values, (value) => value, read);
}

/**
 * An object of records, each given its key as `keyName`. PHP writes an empty one as `[]`, and the
 * exports put each record into an array of one.
 */
export async function readKeyedList<T>(
	answer: Answer,
	content: unknown,
	keyName: string,
	read: RecordReader<T>,
): Promise<RecordList<T>> {
	const isEmpty = answer.empty || (Array.isArray(content) && content.length === 0);
	const records = isEmpty ? {} : content;
	if (!isRecord(records)) throw wrongShape(answer, '');
	const withKey = (key: string): unknown => {
		const entry = records[key];
		const record: unknown = Array.isArray(entry) ? entry[0] : entry;
		return isRecord(record) ? { [keyName]: key, ...record } : [key, record];
	};
	return await readEach(answer, Object.keys(records), withKey, read);
}

/** For a list that is never empty in truth: acting on an empty one would unblock or clear everything. */
export function notEmpty<T>(list: RecordList<T>, what: string): RecordList<T> {
	if (list.records.length > 0) return list;
	const advice = 'It never is in truth, so nothing was concluded from it. Try again later.';
	throw new Failure('refused', `${what} came back empty`, advice, { code: 'empty_answer' });
}

/** A write counts as done only when the service says so. */
export function confirmation(answer: Answer): IDataObject {
	if (answer.empty || answer.status === undefined)
		throw unexpectedAnswer(answer, 'It does not confirm the change');
	return isRecord(answer.json) ? answer.json : {};
}
