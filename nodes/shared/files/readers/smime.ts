import type { FilePart, FormatReader } from '../reader';

/** One value of ASN.1's BER. A stream's length is not given, and two zeros end it. */
interface BerValue {
	tag: number;
	start: number;
	end?: number;
}

const [SEQUENCE, OCTET_STRING, FIRST_FIELD, CONSTRUCTED] = [0x30, 4, 0xa0, 0x20];
const SIGNED_DATA = '2a864886f70d010702';
/** Enveloped data, encrypted data, and enveloped data with authentication. */
const ENCRYPTED = ['2a864886f70d010703', '2a864886f70d010706', '2a864886f70d0109100117'];
const COMPRESSED_DATA = '2a864886f70d0109100109';

function valueAt(bytes: Buffer, at: number): BerValue {
	const [tag, length, start] = [bytes.readUInt8(at), bytes.readUInt8(at + 1), at + 2];
	if (length === 0x80) return { tag, start };
	if (length < 0x80) return { tag, start, end: start + length };
	const digits = length - 0x80;
	return { tag, start: start + digits, end: start + digits + bytes.readUIntBE(start, digits) };
}

function* childrenOf(bytes: Buffer, { start, end }: BerValue): Generator<BerValue> {
	let at = start;
	while (end === undefined ? bytes.readUInt16BE(at) !== 0 : at < end) {
		const child = valueAt(bytes, at);
		yield child;
		at = child.end ?? endOfStream(bytes, child);
	}
}

function endOfStream(bytes: Buffer, stream: BerValue): number {
	let at = stream.start;
	for (let depth = 1; depth > 0;) {
		const { tag, start, end } = valueAt(bytes, at);
		if (end === undefined) depth++;
		else if (tag === 0) depth--;
		at = end ?? start;
	}
	return at;
}

/** A long string comes in pieces. */
function* piecesOf(bytes: Buffer, value: BerValue): Generator<Buffer> {
	if (value.tag & CONSTRUCTED)
		for (const child of childrenOf(bytes, value)) yield* piecesOf(bytes, child);
	else if (value.tag === OCTET_STRING) yield bytes.subarray(value.start, value.end);
}

function contentType(bytes: Buffer): string | undefined {
	const header = /^30(?:[0-7].|80|81..|82.{4}|83.{6}|84.{8})06/.exec(bytes.toString('hex', 0, 7));
	if (!header || bytes.length < 16) return undefined;
	const at = header[0].length / 2;
	return bytes.toString('hex', at + 1, at + 1 + bytes[at]);
}

/** The first child of each tag in turn. */
function descend(bytes: Buffer, from: BerValue, [tag, ...rest]: number[]): BerValue | undefined {
	for (const child of childrenOf(bytes, from))
		if (child.tag === tag) return rest.length > 0 ? descend(bytes, child, rest) : child;
	return undefined;
}

/** An smime.p7m: the mail inside its signature, which is not checked. */
export const smime: FormatReader = {
	accepts: (bytes) =>
		[SIGNED_DATA, COMPRESSED_DATA, ...ENCRYPTED].includes(contentType(bytes) ?? ''),
	*read({ content: bytes }): Generator<FilePart, void, void> {
		const type = contentType(bytes) ?? '';
		if (type !== SIGNED_DATA)
			return yield {
				kind: 'unchecked',
				reason: ENCRYPTED.includes(type) ? 'encrypted' : 'unsupported',
			};
		const whole = valueAt(bytes, 0);
		const signed = descend(bytes, whole, [FIRST_FIELD, SEQUENCE, SEQUENCE]);
		if (!signed) return yield { kind: 'unchecked', reason: 'damaged' };
		// A detached signature has no content.
		const wrapped = descend(bytes, signed, [FIRST_FIELD]);
		const pieces: Buffer[] = [];
		try {
			if (wrapped) for (const piece of piecesOf(bytes, wrapped)) pieces.push(piece);
		} finally {
			if (pieces.length > 0) yield { kind: 'unwrapped', content: Buffer.concat(pieces) };
		}
		const end = whole.end ?? endOfStream(bytes, whole);
		if (end < bytes.length) yield { kind: 'unwrapped', content: bytes.subarray(end) };
		if (end > bytes.length || (wrapped && pieces.length === 0))
			yield { kind: 'unchecked', reason: 'damaged' };
	},
};
