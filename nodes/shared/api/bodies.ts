import { nextTurn } from '../base/turns';
import type { Credential } from './credential';
import type { Service } from './service';
import { withRealNames, withWireNames } from './wireNames';

/** From this size on, each pass over an answer gets a turn of its own. */
const LARGE_BYTES = 1024 * 1024;

/** What is `undefined` is left out. */
export type QueryParameters = Record<string, unknown>;

export function encodeBody(
	service: Service,
	fields: QueryParameters,
	credential: Credential,
): { type: string; content: string } {
	const named = withWireNames(service, fields, credential.wireNames);
	if (service.api?.encoding !== 'form')
		return { type: 'application/json', content: JSON.stringify(named) };
	const given = Object.entries(named).filter(([, value]) => value !== undefined);
	const form = new URLSearchParams(
		given.map(([key, value]): [string, string] => [key, String(value)]),
	);
	return { type: 'application/x-www-form-urlencoded', content: form.toString() };
}

/** Gives `undefined` for what is not JSON. An archive never becomes a string. */
export async function decodeBody(
	service: Service,
	body: Buffer,
	credential: Credential,
): Promise<unknown> {
	if (!/^\s*[{[]/.test(body.toString('utf8', 0, 64))) return undefined;
	const isLarge = body.length >= LARGE_BYTES;
	if (isLarge) await nextTurn();
	const text = withRealNames(service, credential.redact(new TextDecoder().decode(body)));
	if (isLarge) await nextTurn();
	try {
		return JSON.parse(text);
	} catch {
		return undefined;
	}
}
