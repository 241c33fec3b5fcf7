// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- n8n's request helper streams only a Node stream
import { Readable } from 'node:stream';

import type { IHttpRequestOptions } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { formatBytes, MAX_ANSWER_BYTES } from '../base/limits';
import { SECOND_MS } from '../base/time';

export interface HttpResponse {
	status: number;
	retryAfter: string | undefined;
	body: Buffer;
}

export interface HttpRequest extends Omit<IHttpRequestOptions, 'body'> {
	/** A function gives an upload, afresh for each try. */
	body?: string | (() => AsyncIterable<Buffer>);
}

/** One of n8n's request helpers, with or without the credential. */
export type HttpHelper = (options: IHttpRequestOptions, signal: AbortSignal) => Promise<unknown>;

interface StreamedResponse {
	statusCode: number;
	headers: Record<string, string | undefined>;
	body: AsyncIterable<Buffer>;
}

/** Counts as it reads, after decompression: n8n itself caps nothing. */
async function readBody({ body, headers }: StreamedResponse): Promise<Buffer> {
	const chunks: Buffer[] = [];
	let size = 0;
	const announced = Number(headers['content-length']);
	for await (const chunk of body) {
		size += chunk.length;
		if (size > MAX_ANSWER_BYTES || announced > MAX_ANSWER_BYTES) {
			throw new Failure(
				'unreadable',
				`The answer is larger than the limit of ${formatBytes(MAX_ANSWER_BYTES)}`,
				'Ask for less, and check the addresses in the credential.',
			);
		}
		chunks.push(chunk);
	}
	return Buffer.concat(chunks, size);
}

/** Keeps only the code and the message: the rest of such an error holds the request and its secrets. */
function networkFailure(service: string, error: unknown): Failure {
	type NetworkError = { code?: string; message?: string; cause?: NetworkError };
	const { cause } = error as NetworkError;
	const { code = 'network_error', message = '' } = cause ?? (error as NetworkError);
	return new Failure(
		'transient',
		`The connection to ${service} failed`,
		`${code}: ${message}. Check the network and the addresses in the credential.`,
		{ code },
	);
}

/** How long a service, by its name, may take. */
export interface Timeout {
	service: string;
	ms: number;
}

export function timeoutFailure({ service, ms }: Timeout): Failure {
	return new Failure(
		'transient',
		`${service} did not answer within ${+(ms / SECOND_MS).toFixed(1)} s`,
		'Try again later. An action node takes a longer Timeout under Settings, Request Options.',
		{ code: 'timeout' },
	);
}

/** One request and its whole answer, within the timeout. Any HTTP status is an answer. */
export async function exchange(
	helper: HttpHelper,
	{ body: content, ...options }: HttpRequest,
	timeout: Timeout,
	cancelSignal: AbortSignal | undefined,
): Promise<HttpResponse> {
	const controller = new AbortController();
	const abort = (): void => controller.abort();
	// n8n's own timeout ends with the headers, so a body that trickles would never trip it.
	const timeoutSignal = AbortSignal.timeout(timeout.ms);
	const signals = cancelSignal ? [timeoutSignal, cancelSignal] : [timeoutSignal];
	for (const signal of signals) signal.addEventListener('abort', abort);
	const upload =
		typeof content === 'function' ? Readable.from(content(), { objectMode: false }) : undefined;
	try {
		const response = (await helper(
			{
				...options,
				body: upload ?? (content as string | undefined),
				encoding: 'stream',
				returnFullResponse: true,
				ignoreHttpStatusErrors: true,
				disableFollowRedirect: true,
				timeout: 0,
			},
			controller.signal,
		)) as StreamedResponse;
		const body = await readBody(response);
		return { status: response.statusCode, retryAfter: response.headers['retry-after'], body };
	} catch (error) {
		abort();
		const fault = timeoutSignal.aborted
			? timeoutFailure(timeout)
			: networkFailure(timeout.service, error);
		throw error instanceof Failure ? error : fault;
	} finally {
		// A service can answer before it has read the upload.
		upload?.destroy();
		for (const signal of signals) signal.removeEventListener('abort', abort);
	}
}
