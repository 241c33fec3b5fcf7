import { randomUUID } from 'node:crypto';

/** Bytes of a known length that can be read again, as a retry must. */
export interface Streamed {
	size: number;
	stream: () => Promise<AsyncIterable<Buffer>>;
}

export interface FormPart {
	name: string;
	fileName?: string;
	contentType: string;
	content: Buffer | Streamed;
}

/** The escapes browsers use, so that a file name can end neither its quotes nor its header. */
function quoted(text: string): string {
	return `"${text.replace(/["\\\p{Cc}]/gu, encodeURIComponent)}"`;
}

/** Our own, because n8n's form-data stream can be read only once. */
export function multipart(parts: FormPart[]): {
	headers: Record<string, string | number>;
	body: () => AsyncIterable<Buffer>;
} {
	const boundary = randomUUID();
	const pieces = parts.flatMap(({ name, fileName, contentType, content }) => {
		const file = fileName === undefined ? '' : `; filename=${quoted(fileName)}`;
		const head =
			`--${boundary}\r\n` +
			`Content-Disposition: form-data; name=${quoted(name)}${file}\r\n` +
			`Content-Type: ${contentType}\r\n\r\n`;
		return [Buffer.from(head), content, Buffer.from('\r\n')];
	});
	pieces.push(Buffer.from(`--${boundary}--\r\n`));
	const sizes = pieces.map((piece) => ('size' in piece ? piece.size : piece.length));
	return {
		headers: {
			'Content-Type': `multipart/form-data; boundary=${boundary}`,
			'Content-Length': sizes.reduce((sum, size) => sum + size),
		},
		async *body() {
			for (const piece of pieces) yield* 'size' in piece ? await piece.stream() : [piece];
		},
	};
}
