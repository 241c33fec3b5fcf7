import type { Chunks } from '../../base/slices';

/** Bytes that are read once, with a look ahead. What one reader leaves is there for the next. */
export class ByteStream {
	private readonly source: AsyncIterator<Buffer> | Iterator<Buffer>;
	private readonly ahead: Buffer[] = [];
	/** Why the source broke off. Its bytes up to there are still given, and then this is thrown. */
	private failure?: Error;

	constructor(chunks: Chunks) {
		this.source =
			Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
	}

	/** The next chunk, or nothing at the end. */
	async read(): Promise<Buffer | undefined> {
		if (this.ahead.length > 0) return this.ahead.shift();
		if (this.failure) throw this.failure;
		const next = await this.source.next();
		return next.done ? undefined : next.value;
	}

	putBack(bytes: Buffer): void {
		if (bytes.length > 0) this.ahead.unshift(bytes);
	}

	/** The next bytes, which stay to be read. There are fewer only at the end. */
	async peek(length: number): Promise<Buffer> {
		const chunks: Buffer[] = [];
		try {
			for (let size = 0; size < length;) {
				const chunk = await this.read();
				if (!chunk) break;
				chunks.push(chunk);
				size += chunk.length;
			}
		} catch (error) {
			this.failure = error as Error;
		}
		if (this.failure && chunks.length === 0 && length > 0) throw this.failure;
		const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
		this.putBack(bytes);
		return bytes.subarray(0, length);
	}

	async take(length: number): Promise<Buffer> {
		const bytes = await this.peek(length);
		this.putBack(this.ahead.shift()?.subarray(bytes.length) ?? Buffer.alloc(0));
		return bytes;
	}

	/** Moves past NULs and line breaks, and tells whether anything follows. */
	async skipPadding(): Promise<boolean> {
		for (let chunk; (chunk = await this.read());) {
			const start = chunk.findIndex((byte) => byte !== 0 && byte !== 0x0a && byte !== 0x0d);
			if (start < 0) continue;
			this.putBack(chunk.subarray(start));
			return true;
		}
		return false;
	}

	async close(): Promise<void> {
		await this.source.return?.();
	}
}
