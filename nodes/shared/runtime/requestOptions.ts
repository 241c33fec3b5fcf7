import { badInput } from '../fields/field';
import type { ParameterHost } from '../fields/parameters';
import type { RequestOptions } from '../transport/session';

/** What n8n adds to the settings of every declarative node. */
interface Saved {
	proxy?: string;
	timeout?: number;
	allowUnauthorizedCerts?: boolean;
	batching?: { batch?: { batchSize?: number; batchInterval?: number } };
}

export interface RequestSettings {
	requestOptions: RequestOptions;
	batching?: { size: number; intervalMs: number };
}

/** n8n unescapes a proxy's user name and password, and fails on a % that was not meant as an escape. */
function escaped(part: string): string {
	try {
		return encodeURIComponent(decodeURIComponent(part));
	} catch {
		return part.replaceAll('%', '%25');
	}
}

/** The message leaves the value out, since it may hold a password. */
function parseProxy(text: string): RequestOptions['proxy'] {
	const url = URL.parse(text);
	const port = Number(url?.port || /:(80|443)\/?$/.exec(text.trim())?.[1]);
	if (!url?.hostname || !port) {
		const advice =
			'Give it with its scheme and port, such as http://proxy.example:3128. In a password, write / as %2F, ? as %3F and # as %23.';
		throw badInput('Proxy', 'requestOptions.proxy', 'is not valid', advice);
	}
	const [username, password] = [url.username, url.password].map(escaped);
	return {
		protocol: url.protocol.slice(0, -1),
		host: url.hostname.replace(/^\[|\]$/g, ''),
		port,
		...(username && { auth: { username, password } }),
	};
}

export function readRequestOptions(host: ParameterHost): RequestSettings {
	const saved = host.getNodeParameter('requestOptions', {}) as Saved;
	const { batchSize = 0, batchInterval = 0 } = saved.batching?.batch ?? {};
	return {
		requestOptions: {
			proxy: saved.proxy ? parseProxy(saved.proxy) : undefined,
			skipSslCertificateValidation: Boolean(saved.allowUnauthorizedCerts),
			timeout: Number(saved.timeout ?? 0),
		},
		...(batchInterval > 0 && {
			batching: { size: Math.max(1, batchSize), intervalMs: batchInterval },
		}),
	};
}
