import type { IExecuteFunctions } from 'n8n-workflow';

import { badInput } from '../fields/field';
import type { RequestOptions } from '../transport/session';

/** What n8n adds to the settings of every declarative node. */
interface Saved {
	proxy?: string;
	timeout?: number;
	allowUnauthorizedCerts?: boolean;
	batching?: { batch?: { batchSize?: number; batchInterval?: number } };
}

export interface Batching {
	size: number;
	intervalMs: number;
}

/** The message leaves the value out, since it may hold a password. */
function parseProxy(text: string): RequestOptions['proxy'] {
	const url = URL.canParse(text) ? new URL(text) : undefined;
	const port = Number(url?.port || /:(80|443)\/?$/.exec(text.trim())?.[1]);
	if (!url?.hostname || !port) {
		const advice = 'Give it with its scheme and port, such as http://proxy.example:3128.';
		throw badInput('Proxy', 'requestOptions.proxy', 'is not valid', advice);
	}
	const [username, password] = [url.username, url.password].map(decodeURIComponent);
	return {
		protocol: url.protocol.slice(0, -1),
		host: url.hostname.replace(/^\[|\]$/g, ''),
		port,
		...(username && { auth: { username, password } }),
	};
}

/** The router applies these itself. On the batch path that falls to us. */
export function readRequestOptions(host: IExecuteFunctions): {
	requestOptions: RequestOptions;
	batching: Batching | undefined;
} {
	const saved = host.getNodeParameter('requestOptions', 0, {}) as Saved;
	const { batchSize = 0, batchInterval = 0 } = saved.batching?.batch ?? {};
	return {
		requestOptions: {
			proxy: saved.proxy ? parseProxy(saved.proxy) : undefined,
			skipSslCertificateValidation: Boolean(saved.allowUnauthorizedCerts),
			timeout: Number(saved.timeout ?? 0),
		},
		batching:
			batchInterval > 0 ? { size: Math.max(1, batchSize), intervalMs: batchInterval } : undefined,
	};
}
