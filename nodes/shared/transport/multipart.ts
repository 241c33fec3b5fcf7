import { randomUUID } from 'node:crypto';

export interface Part {
	name: string;
	fileName?: string;
	contentType: string;
	content: Buffer;
}

/** The escapes browsers use, so that a file name can end neither its quotes nor its header. */
function quoted(text: string): string {
	return `"${text.replace(/["\\\p{Cc}]/gu, encodeURIComponent)}"`;
}

/** One Buffer, because a retry must send it again: n8n's form-data stream can be read only once. */
export function multipart(parts: Part[]): { type: string; content: Buffer } {
	const boundary = randomUUID();
	const chunks = parts.flatMap(({ name, fileName, contentType, content }) => {
		const file = fileName === undefined ? '' : `; filename=${quoted(fileName)}`;
		const head =
			`--${boundary}\r\n` +
			`Content-Disposition: form-data; name=${quoted(name)}${file}\r\n` +
			`Content-Type: ${contentType}\r\n\r\n`;
		return [Buffer.from(head), content, Buffer.from('\r\n')];
	});
	return {
		type: `multipart/form-data; boundary=${boundary}`,
		content: Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]),
	};
}
