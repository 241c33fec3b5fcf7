import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';

import type { Dictionary, Value } from './syntax';

/** For the strings or the stream of one object. */
export type Decrypt = (bytes: Buffer, number: number, generation: number) => Buffer;

export interface Decryption {
	string: Decrypt;
	stream: Decrypt;
	file: Decrypt;
}

/** The empty password, padded as ISO 32000 prescribes. */
const PADDING = Buffer.from(
	'28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a',
	'hex',
);
const NOTHING = Buffer.alloc(0);
const BLOCK_BYTES = 16;

const hash = (algorithm: string, ...parts: Buffer[]): Buffer =>
	createHash(algorithm).update(Buffer.concat(parts)).digest();

const bytesOf = (value?: Value): Buffer => (Buffer.isBuffer(value) ? value : NOTHING);

function littleEndian(number: number, length: number): Buffer {
	return Buffer.from(Array.from({ length }, (_, at) => number >> (8 * at)));
}

/** Node's OpenSSL no longer offers it. */
function rc4(key: Buffer, bytes: Buffer): Buffer {
	const state = Uint8Array.from({ length: 256 }, (_, at) => at);
	const swap = (i: number, j: number): void => {
		const held = state[i];
		state[i] = state[j];
		state[j] = held;
	};
	for (let i = 0, j = 0; i < 256; i++) swap(i, (j = (j + state[i] + key[i % key.length]) & 255));
	const output = Buffer.alloc(bytes.length);
	for (let at = 0, j = 0; at < bytes.length; at++) {
		const i = (at + 1) & 255;
		swap(i, (j = (j + state[i]) & 255));
		output[at] = bytes[at] ^ state[(state[i] + state[j]) & 255];
	}
	return output;
}

function aes(key: Buffer, bytes: Buffer): Buffer {
	// Writers leave some strings as they are, such as an empty one or a signature.
	if (bytes.length < 2 * BLOCK_BYTES || bytes.length % BLOCK_BYTES) return bytes;
	const cipher = createDecipheriv(`aes-${key.length * 8}-cbc`, key, bytes.subarray(0, BLOCK_BYTES));
	const padded = cipher.setAutoPadding(false).update(bytes.subarray(BLOCK_BYTES));
	return padded.subarray(0, padded.length - Math.min(padded[padded.length - 1], BLOCK_BYTES));
}

/** Revisions 2 to 4: algorithms 2, 4 and 5 of ISO 32000. */
function md5Key(settings: Dictionary, revision: number, id: Buffer): Buffer | undefined {
	const bits = settings.get('V') === 4 ? 128 : Number(settings.get('Length') ?? 40);
	const length = revision === 2 ? 5 : bits / 8;
	const hasPlainMetadata = revision === 4 && settings.get('EncryptMetadata') === 'false';
	const owner = bytesOf(settings.get('O')).subarray(0, 32);
	const permissions = littleEndian(Number(settings.get('P')), 4);
	const metadataMark = hasPlainMetadata ? littleEndian(-1, 4) : NOTHING;
	let key = hash('md5', PADDING, owner, permissions, id, metadataMark).subarray(0, length);
	for (let round = 0; revision > 2 && round < 50; round++)
		key = hash('md5', key).subarray(0, length);

	let proof = revision === 2 ? PADDING : hash('md5', PADDING, id);
	for (let round = 0; round < (revision === 2 ? 1 : 20); round++)
		proof = rc4(Buffer.from(key.map((byte) => byte ^ round)), proof);
	return proof.equals(bytesOf(settings.get('U')).subarray(0, proof.length)) ? key : undefined;
}

/** Algorithm 2.B of ISO 32000, for the empty password. */
function saltedHash(salt: Buffer, revision: number): Buffer {
	let key = hash('sha256', salt);
	for (let round = 0, last = 0; revision > 5 && (round < 64 || last > round - 32); round++) {
		const cipher = createCipheriv('aes-128-cbc', key.subarray(0, 16), key.subarray(16, 32));
		const mixed = cipher.update(Buffer.alloc(key.length * 64, key));
		const choice = mixed.subarray(0, 16).reduce((sum, byte) => sum + byte) % 3;
		key = hash(['sha256', 'sha384', 'sha512'][choice], mixed);
		last = mixed[mixed.length - 1];
	}
	return key.subarray(0, 32);
}

/** Revisions 5 and 6: algorithm 2.A of ISO 32000. */
function sha2Key(settings: Dictionary, revision: number): Buffer | undefined {
	const user = bytesOf(settings.get('U'));
	if (!saltedHash(user.subarray(32, 40), revision).equals(user.subarray(0, 32))) return undefined;
	const wrapping = saltedHash(user.subarray(40, 48), revision);
	const cipher = createDecipheriv('aes-256-cbc', wrapping, Buffer.alloc(BLOCK_BYTES));
	return cipher.setAutoPadding(false).update(bytesOf(settings.get('UE')).subarray(0, 32));
}

function decryptWith(method: Value | undefined, key: Buffer): Decrypt {
	return (bytes, number, generation) => {
		if (method === 'AESV3') return aes(key, bytes);
		if (method !== 'AESV2' && method !== 'V2') return bytes;
		const salt = method === 'AESV2' ? Buffer.from('sAlT') : NOTHING;
		const digest = hash('md5', key, littleEndian(number, 3), littleEndian(generation, 2), salt);
		return (method === 'V2' ? rc4 : aes)(digest.subarray(0, key.length + 5), bytes);
	};
}

/** Many PDFs are encrypted with an empty password, and open unasked. Any other gives nothing. */
export function decryptionOf(settings: Dictionary, id?: Value): Decryption | undefined {
	if (settings.get('Filter') !== 'Standard') return undefined;
	const revision = Number(settings.get('R'));
	const key = revision < 5 ? md5Key(settings, revision, bytesOf(id)) : sha2Key(settings, revision);
	if (!key) return undefined;
	const entry = (of?: Value, name?: Value): Value | undefined =>
		of instanceof Map && typeof name === 'string' ? of.get(name) : undefined;
	const by = (filter?: Value): Decrypt =>
		decryptWith(
			Number(settings.get('V')) < 4 ? 'V2' : entry(entry(settings.get('CF'), filter), 'CFM'),
			key,
		);
	const streams = settings.get('StmF');
	return {
		string: by(settings.get('StrF')),
		stream: by(streams),
		file: by(settings.get('EFF') ?? streams),
	};
}
