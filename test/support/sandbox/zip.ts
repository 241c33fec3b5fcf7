import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

export async function zipOf(
	files: Array<[name: string, content: Buffer | string]>,
	password?: string,
) {
	const writer = new ZipWriter(new Uint8ArrayWriter(), { password, useWebWorkers: false });
	for (const [name, content] of files) {
		await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
	}
	return Buffer.from(await writer.close());
}
