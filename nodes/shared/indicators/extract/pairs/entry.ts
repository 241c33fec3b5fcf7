import { canonicalAddress } from '../../parse/address';
import type { Indicator } from '../../parse/classify';
import { plainText } from '../../parse/typed';
import { roleOf, type KeyRole } from './keyRoles';

/** A field that can be part of a pair. */
export interface Entry {
	key: string;
	text: string;
	role: KeyRole;
	address?: string;
}

/** An indicator, with the fields that it was put together from. */
export interface Joined {
	indicator: Indicator;
	hosts: Entry[];
	others: Entry[];
}

const MAX_KEY_LENGTH = 200;
/** What logs write for no value. */
const EMPTY = /^(?:[-0]?|n\/a|null|none|\(empty\))$/i;
const MAY_BE_ADDRESS = /^\d{1,3}\W.{5,30}$|^\[?[\da-f]{0,4}:[\da-f]{0,4}:/i;

export function entryOf(key: string, value: unknown): Entry | undefined {
	if ((typeof value !== 'string' && typeof value !== 'number') || key.length > MAX_KEY_LENGTH)
		return undefined;
	const text = String(value).trim();
	const role = roleOf(key);
	const address = MAY_BE_ADDRESS.test(text)
		? (canonicalAddress(text) ?? canonicalAddress(plainText(text).replace(/^\[|\]$/g, '')))
		: undefined;
	const isUseful = address !== undefined || role.isPort || role.urlPart !== undefined;
	return isUseful && !EMPTY.test(text) ? { key, text, role, address } : undefined;
}

/** The one value that all entries agree on. */
export function agreed<T>(entries: Entry[], read: (entry: Entry) => T): T | undefined {
	const values = entries.map(read);
	return values.every((value) => value === values[0]) ? values[0] : undefined;
}

/** A table with gaps may have turned its numbers into `443.0`. */
export function portOf({ text }: Entry): number | undefined {
	return /^\d{1,5}(?:\.0)?$/.test(text) && +text >= 1 && +text <= 65535 ? +text : undefined;
}

/** `dpt` and `sport` shorten their owner to one letter. `sip` is not taken so: it may be a server. */
export function ownsPort({ endpoint }: KeyRole, port: KeyRole): boolean {
	if (endpoint === port.endpoint) return true;
	return /(?:dst|src)$/.test(endpoint) && endpoint.slice(0, -2) === port.endpoint;
}
