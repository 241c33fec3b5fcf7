/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the tar parser is a dependency, and loads on first use */
import type * as TarStream from 'tar-stream';

import type { ByteStream } from './byteStream';
import type { ArchiveMember } from './member';

/** It reads to the end of the stream, so a second tar counts too, and other bytes are damage. */
export async function* unpackTar(stream: ByteStream): AsyncGenerator<ArchiveMember> {
	const parser = (require('tar-stream') as typeof TarStream).extract();
	async function feed(): Promise<void> {
		for (let chunk; (chunk = await stream.read());)
			if (!parser.write(chunk)) await new Promise<void>((resolve) => parser.once('drain', resolve));
	}
	const feeding = feed().finally(() => parser.end(null));
	// Its error is thrown below, once the members have been given.
	feeding.catch(() => {});
	for await (const entry of parser) {
		// Leaving a loop over an entry would end the whole parser, so this iterator has no `return`.
		const content = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
		const chunks = { [Symbol.asyncIterator]: () => ({ next: () => content.next() }) };
		yield { name: entry.header.name, size: entry.header.size, chunks: () => chunks };
		while (!(await content.next()).done);
	}
	await feeding;
}
