import { classify, type Indicator } from '../../parse/classify';
import { plainText } from '../../parse/typed';
import { plain } from '../candidate';
import { normalized } from '../notations';
import { roleOf, type KeyRole } from './keyRoles';

export type Direction = 'inbound' | 'outbound';

/** A field that matters to the other fields of its record. */
export interface RecordField {
	key: string;
	text: string;
	role: KeyRole;
	address?: string;
	/** The port that is written after its address. */
	port?: number;
	/** What it says about the whole record, as `action=login` does. */
	direction?: Direction;
}

/** An indicator, with the fields that it was put together from. */
export interface Joined {
	indicator: Indicator;
	hosts: RecordField[];
	others: RecordField[];
}

const MAX_KEY_LENGTH = 200;
const MAX_WORD_LENGTH = 80;
/** What logs write for no value. */
const EMPTY = /^(?:[-0]?|n\/a|null|none|\(empty\))$/i;
const MAY_BE_ADDRESS =
	/^\d{1,3}[^\w:/-].{5,40}$|^(?!\d\d:\d\d:\d\d\b(?!:))\[?(?:[\da-f]{0,4}:){2}/i;
const INBOUND = /inbound|incoming|ingress|^in$|log[ _-]?[io]n|sign[ _-]?in/i;
const OUTBOUND = /outbound|outgoing|egress|^out$/i;

/** The address, with any port, that a text is in any notation. */
function addressIn(text: string, { side }: KeyRole): Indicator | undefined {
	const isPlain = MAY_BE_ADDRESS.test(text);
	if (!isPlain && !(side && /\d.*\d.*\d.*\d.*\D/.test(text))) return undefined;
	const found = classify(text) ?? classify(plainText(plain(normalized(text))));
	return found?.type === 'ip' || found?.type === 'ip:port' ? found : undefined;
}

function directionIn(text: string, role: KeyRole): Direction | undefined {
	if (role.isOfLogon) return 'inbound';
	if (!role.namesAction) return undefined;
	return OUTBOUND.test(text) ? 'outbound' : INBOUND.test(text) ? 'inbound' : undefined;
}

export function recordField(key: string, value: unknown): RecordField | undefined {
	if ((typeof value !== 'string' && typeof value !== 'number') || key.length > MAX_KEY_LENGTH)
		return undefined;
	const text = String(value).trim();
	if (EMPTY.test(text)) return undefined;
	const role = roleOf(key);
	const word = text.length > MAX_WORD_LENGTH ? '' : text;
	const [found, direction] = [addressIn(word, role), directionIn(word, role)];
	const isName = role.isOwnName || role.mayBeOwnName;
	const hasRole = role.isPort || role.urlPart || role.side || role.request || isName;
	if (!found && !direction && !hasRole) return undefined;
	return { key, text, role, address: found?.host, port: found?.port, direction };
}

/** The one value that all fields agree on. */
export function agreed<T>(fields: RecordField[], read: (field: RecordField) => T): T | undefined {
	const values = fields.map(read);
	return values.every((value) => value === values[0]) ? values[0] : undefined;
}

/** A table with gaps may have turned its numbers into `443.0`. */
export function portOf({ text }: RecordField): number | undefined {
	return /^\d{1,5}(?:\.0)?$/.test(text) && +text >= 1 && +text <= 65535 ? +text : undefined;
}

/** `dpt` and `sport` shorten their owner to one letter. `sip` is not taken so: it may be a server. */
export function ownsPort({ endpoint }: KeyRole, port: KeyRole): boolean {
	if (endpoint === port.endpoint) return true;
	return /(?:dst|src)$/.test(endpoint) && endpoint.slice(0, -2) === port.endpoint;
}
