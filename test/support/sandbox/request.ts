import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';

import busboy from 'busboy';

export interface ReceivedPart {
	name: string;
	fileName?: string;
	mimeType: string;
	content: Buffer;
}

export interface Received {
	/** The first step of the path: threatfox, yaraify, hunting or rules. */
	service: string;
	method: string;
	path: string;
	headers: IncomingHttpHeaders;
	/** The JSON body, or an upload's `json_data`. */
	body: Record<string, unknown>;
	/** The body's `query`, or the name of an upload's file part. */
	query: string;
	parts: ReceivedPart[];
	at: number;
}

async function readParts(request: IncomingMessage) {
	const parts: ReceivedPart[] = [];
	const parser = busboy({ headers: request.headers, defParamCharset: 'utf8' })
		.on('field', (name, value, { mimeType }) =>
			parts.push({ name, mimeType, content: Buffer.from(value) }),
		)
		.on('file', (name, stream, { filename, mimeType }) => {
			const chunks: Buffer[] = [];
			stream.on('data', (chunk) => chunks.push(chunk));
			stream.on('end', () =>
				parts.push({ name, fileName: filename, mimeType, content: Buffer.concat(chunks) }),
			);
		});
	await finished(request.pipe(parser));
	return parts;
}

export async function receive(request: IncomingMessage): Promise<Received> {
	const { headers, method = '', url: path = '' } = request;
	const isUpload = headers['content-type']?.startsWith('multipart/');
	const parts = isUpload ? await readParts(request) : [];
	const content = isUpload
		? parts.find((part) => part.name === 'json_data')?.content.toString()
		: await text(request);
	const body = JSON.parse(content || '{}');
	const query = body.query ?? parts.find((part) => part.fileName !== undefined)?.name ?? '';
	return { service: path.split('/')[1], method, path, headers, body, query, parts, at: Date.now() };
}
