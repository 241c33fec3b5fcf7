import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { excerpt, Failure, UNREADABLE_ANSWER } from '../failure';
import type { Schema } from '../records';
import type { Answer, Service } from './statuses';

export function unexpectedAnswer(service: Service, answer: Answer, problem: string): Failure {
	const isPage = /^\s*</.test(answer.body.toString('utf8', 0, 64));
	return new Failure(
		'refused',
		`${service.name} sent an answer that cannot be read`,
		`${isPage ? 'It is an HTML page' : problem}. This is not a "nothing found". Check the addresses in the credential, and any proxy on the way.`,
		{ code: UNREADABLE_ANSWER },
	);
}

/** Checks an answer's JSON against what the caller is going to read. */
export function parseAnswer<T>(service: Service, answer: Answer, schema: Schema<T>): T {
	if (answer.json === undefined) throw unexpectedAnswer(service, answer, 'It is not JSON');
	const parsed = schema.safeParse(answer.json);
	if (parsed.success) return parsed.data;
	const [{ path, message }] = parsed.error.issues;
	const place = path.length > 0 ? ` at ${excerpt(path.join('.'))}` : '';
	throw unexpectedAnswer(service, answer, `Its shape is not the known one${place}: ${message}`);
}

/** Reads the usual envelope around a list; "nothing found" is an empty list. */
export function dataList<T>(service: Service, list: Schema<T[]>): (answer: Answer) => T[] {
	const schema = z.object({ query_status: z.string(), data: list });
	return (answer) => (answer.empty ? [] : parseAnswer(service, answer, schema).data);
}

/** A write counts as done only when the service says so. */
export function confirmation(service: Service, answer: Answer): IDataObject {
	if (answer.empty || answer.status === undefined) {
		throw unexpectedAnswer(service, answer, 'It does not confirm the change');
	}
	return answer.json as IDataObject;
}
