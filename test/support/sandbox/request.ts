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
	/** The first step of the path: threatfox, yaraify, hunting, urlhaus, bazaar or rules. */
	service: string;
	/** The path under the service's base address. */
	route: string;
	method: string;
	path: string;
	headers: IncomingHttpHeaders;
	/** The JSON or form body, or an upload's `json_data`. */
	body: Record<string, unknown>;
	/** The body's `query`, the name of an upload's file part or of an export, or URLhaus's operation. */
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
	const isForm = headers['content-type'] === 'application/x-www-form-urlencoded';
	const body = isForm
		? Object.fromEntries(new URLSearchParams(content))
		: JSON.parse(content || '{}');
	const [, service, route = ''] = /^\/(\w+)(?:\/sandbox-\d+)?(.*)/.exec(path) ?? [];
	const byPath = /^\/v2\/files\/exports\/[^/]*\/(.*)|^\/v1\/(\w+(?:\/recent)?)/.exec(route);
	const query =
		body.query ??
		parts.find((part) => part.fileName !== undefined)?.name ??
		byPath?.[1] ??
		byPath?.[2] ??
		'';
	return { service, route, method, path, headers, body, query, parts, at: Date.now() };
}
