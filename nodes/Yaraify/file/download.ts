import type { IBinaryData } from 'n8n-workflow';

import { sampleArchive } from '../../shared/services/yaraify/queries/files';
import { unzip } from '../../shared/archive';
import { sha256 } from '../../shared/digest';
import { excerpt, Failure } from '../../shared/failure';
import { notice, shownWhen, someText, switchField, textField } from '../../shared/fields/field';
import { hashField } from '../../shared/fields/identifiers';
import { defineOperation, type Context, type Operation } from '../../shared/runtime/operation';
import { outputBinaryField } from '../../shared/runtime/itemFiles';

type Query = 'get_file' | 'get_unpacked';

interface Stored {
	sha256_hash: string;
	file_name: string;
	file_size: number;
	data: IBinaryData;
}

async function samplesIn(
	archive: Buffer,
	password: string,
	expected: string | undefined,
): Promise<Array<{ hash: string; content: Buffer }>> {
	const samples = (await unzip(archive, password)).map(({ content }) => ({
		hash: sha256(content),
		content,
	}));
	if (samples.length === 0)
		throw new Failure('refused', 'The archive holds no file', 'Download it again later.');
	if (expected === undefined) return samples;
	const sample = samples.find(({ hash }) => hash === expected);
	if (sample) return [sample];
	throw new Failure(
		'refused',
		'The file in the archive does not match the SHA256 hash asked for',
		`Asked for ${expected}, but got ${excerpt(samples.map(({ hash }) => hash).join(', '))}. It was discarded.`,
		{ code: 'hash_mismatch' },
	);
}

/** Without a password, the zip is stored as it came. */
async function fetchAndStore(
	{ client, host }: Context,
	query: Query,
	asked: string,
	password: string | undefined,
): Promise<Stored[]> {
	const store = async (
		hash: string,
		content: Buffer,
		extension: string,
		mimeType: string,
	): Promise<Stored> => {
		const fileName = `${hash}.${extension}`;
		const data = await host.helpers.prepareBinaryData(content, fileName, mimeType);
		return { sha256_hash: hash, file_name: fileName, file_size: content.length, data };
	};
	const archive = await sampleArchive(client, query, asked);
	if (!archive) return [];
	if (password === undefined) return [await store(asked, archive, 'zip', 'application/zip')];
	// Whether `get_unpacked` goes by the parent's hash or its own is unknown, so that one is only reported.
	const samples = await samplesIn(archive, password, query === 'get_file' ? asked : undefined);
	// Neither the archive's name for it nor its real type: nothing should offer to open or run it.
	return await Promise.all(
		samples.map(({ hash, content }) => store(hash, content, 'bin', 'application/octet-stream')),
	);
}

function downloadOperation(
	query: Query,
	wording: Pick<Operation, 'value' | 'name' | 'action' | 'description'>,
): Operation {
	return defineOperation({
		...wording,
		query,
		fields: {
			hash: hashField(['sha256']),
			extract: switchField({
				displayName: 'Extract',
				description: 'Whether to decrypt the zip and give the file itself',
			}),
			malwareNotice: shownWhen(
				{ extract: [true] },
				notice(
					"The extracted file is live malware. n8n stores it unencrypted with the execution, where it can set off the host's antivirus.",
				),
			),
			binaryPropertyName: outputBinaryField,
		},
		options: {
			archivePassword: textField(
				{
					displayName: 'Archive Password',
					typeOptions: { password: true },
					default: 'infected',
					required: false,
					description: 'The password that Extract opens the zip with',
				},
				someText,
			),
		},
		async run({ hash, extract, binaryPropertyName, options }, context) {
			const { session } = context.client;
			const password = extract ? options.archivePassword : undefined;
			const stored = await session.share(
				JSON.stringify([query, hash, password]),
				() => session.withFileInMemory(() => fetchAndStore(context, query, hash, password)),
				() => false,
			);
			if (stored.length === 0) return [{ json: { found: false, sha256_hash: hash } }];
			return stored.map(({ data, ...file }) => ({
				json: { found: true, ...file, extracted: extract },
				binary: { [binaryPropertyName]: { ...data } },
			}));
		},
	});
}

export const download = downloadOperation('get_file', {
	value: 'download',
	name: 'Download',
	action: 'Download file',
	description: 'Fetch a shared sample as an encrypted zip',
});

export const downloadUnpacked = downloadOperation('get_unpacked', {
	value: 'downloadUnpacked',
	name: 'Download Unpacked',
	action: 'Download unpacked file',
	description: 'Fetch what YARAify unpacked from a sample, as an encrypted zip',
});
