import type { ServerResponse } from 'node:http';

/** Writes one answer, or fails to in some way. */
export type Reply = (response: ServerResponse) => unknown;

export const bytes =
	(body: Buffer | string, status = 200, headers: Record<string, string> = {}): Reply =>
	(response) =>
		response.writeHead(status, { 'Content-Length': Buffer.byteLength(body), ...headers }).end(body);

/** The body is serialised here, once, however often the reply is given. */
export const json = (body: unknown, status = 200, headers = {}) =>
	bytes(JSON.stringify(body), status, { 'Content-Type': 'application/json', ...headers });

export const ok = (data: unknown) => json({ query_status: 'ok', data });

/** The services refuse with HTTP 200. */
export const says = (status: string, data?: unknown) => json({ query_status: status, data });

export const html = (status = 200) =>
	bytes('<!DOCTYPE html><html><body><h1>Just a moment</h1></body></html>', status, {
		'Content-Type': 'text/html',
	});

export const tooManyRequests = (retryAfter?: string) =>
	bytes('Too Many Requests', 429, retryAfter ? { 'Retry-After': retryAfter } : {});

export const rateLimited = json({ query_status: 'ratelimited', msg: 'Slow down.' }, 402);

export const reset: Reply = (response) => response.socket?.resetAndDestroy();

export const stall: Reply = () => undefined;

export const cutBody: Reply = (response) =>
	response
		.writeHead(200, { 'Content-Length': 5000 })
		.write('{"query_status":"no_result"}', () => response.destroy());

export const stalledBody: Reply = (response) => response.writeHead(200).write('{"query_status":');

export const endless: Reply = (response) => {
	const chunk = Buffer.alloc(1024 * 1024, ' ');
	const pour = () => {
		while (!response.destroyed && response.write(chunk));
	};
	response.writeHead(200).on('drain', pour);
	pour();
};
