import type { IBinaryData } from 'n8n-workflow';

import { unexpectedAnswer, type Answer } from '../api/answers';
import type { QueryParameters } from '../api/bodies';
import { FILE_TIMEOUT_MS } from '../api/client';
import type { Service } from '../api/service';
import { isZip, SAMPLE_PASSWORD, unzip } from '../base/archive';
import { digestOf } from '../base/digest';
import { excerpt, Failure } from '../base/failure';
import type { Result } from '../fields/output';
import type { Context } from './operation';

/** The zip, or `undefined` for a file that the service does not have or share. */
function readArchive(answer: Answer): Buffer | undefined {
	if (answer.empty) return undefined;
	if (isZip(answer.body)) return answer.body;
	throw unexpectedAnswer(answer, 'It is not a zip archive');
}

export interface SampleRequest {
	hash: string;
	extract: boolean;
	binaryPropertyName: string;
	password?: string;
	/** The archive may hold other files than the one with this hash, so theirs are only reported. */
	anyContent?: boolean;
}

interface Stored {
	sha256_hash: string;
	file_name: string;
	file_size: number;
	data: IBinaryData;
}

async function samplesIn(
	archive: Buffer,
	{ hash: expected, password, anyContent }: SampleRequest,
): Promise<Array<{ hash: string; content: Buffer }>> {
	const samples = [];
	for (const { content } of await unzip(archive, password))
		samples.push({ hash: (await digestOf([content])).hash, content });
	if (samples.length === 0)
		throw new Failure('refused', 'The archive holds no file', 'Download it again later.');
	if (anyContent) return samples;
	const sample = samples.find(({ hash }) => hash === expected);
	if (sample) return [sample];
	throw new Failure(
		'refused',
		'The file in the archive does not match the SHA256 hash asked for',
		`Asked for ${expected}, but got ${excerpt(samples.map(({ hash }) => hash).join(', '))}. It was discarded.`,
		{ code: 'hash_mismatch' },
	);
}

async function store(
	archive: Buffer,
	request: SampleRequest,
	{ helpers }: Context,
): Promise<Stored[]> {
	const { hash, extract } = request;
	const files = extract ? await samplesIn(archive, request) : [{ hash, content: archive }];
	// Neither the archive's name for a sample nor its real type: nothing should offer to open or run it.
	const [extension, mimeType] = extract
		? ['bin', 'application/octet-stream']
		: ['zip', 'application/zip'];
	return await Promise.all(
		files.map(async ({ hash, content }) => {
			const fileName = `${hash}.${extension}`;
			const data = await helpers.prepareBinaryData(content, fileName, mimeType);
			return { sha256_hash: hash, file_name: fileName, file_size: content.length, data };
		}),
	);
}

/** The zip as it came, or with Extract the file in it. `query` is the fields to post, or a path to get. */
export async function downloadSample(
	service: Service,
	query: QueryParameters | string,
	request: SampleRequest,
	context: Context,
): Promise<Result[]> {
	const { hash, extract, password, binaryPropertyName } = request;
	const { session } = context.client;
	const fetchAndStore = async (): Promise<Stored[]> => {
		const [fields, path] = typeof query === 'string' ? [undefined, query] : [query];
		// An archive is large, so it is not kept for the rest of the run.
		const limits = { path, timeoutMs: FILE_TIMEOUT_MS, keep: () => false };
		const archive = await context.client.read(service, fields, readArchive, limits);
		return archive ? await store(archive, request, context) : [];
	};
	const stored = await session.share(
		JSON.stringify(['sample', hash, extract, password]),
		() => session.withFileInMemory(fetchAndStore),
		() => false,
	);
	if (stored.length === 0) return [{ json: { found: false, sha256_hash: hash } }];
	if (!extract && password)
		context.hint(`The zip is encrypted, with the password "${SAMPLE_PASSWORD}".`);
	return stored.map(({ data, ...file }) => ({
		json: { found: true, ...file, extracted: extract },
		binary: { [binaryPropertyName]: { ...data } },
	}));
}
