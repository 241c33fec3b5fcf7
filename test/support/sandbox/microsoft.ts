import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

import { DefenderService } from './defender';
import { bytes, html, json, type Reply } from './replies';
import { receive, type Received } from './request';
import { SentinelService } from './sentinel';

const CLIENT = { clientId: 'sandbox-client', clientSecret: 'sandbox-client-secret' };
export const ACCESS_TOKEN = 'sandbox-access-token';
const MINUTE = 60_000;

const PATHS = {
	token: '/tenant/oauth2/v2.0/token',
	defender: '/api/indicators/import',
	sentinel:
		'/workspaces/workspace/threat-intelligence-stix-objects:upload?api-version=2024-02-01-preview',
};

/** Stand-ins for Defender and Sentinel on a loopback port, behind OAuth2's client credentials. */
export class MicrosoftSandbox {
	defender = new DefenderService();
	sentinel = new SentinelService();
	requests: Received[] = [];
	/** A reply from here takes the place of Defender's or Sentinel's. */
	fault: (request: Received) => Reply | undefined = () => undefined;

	private origin = '';
	private readonly server = createServer((request, response) => {
		receive(request)
			.then((received) => this.answer(received)(response))
			.catch((error) => bytes(String(error), 400)(response));
	});

	static async start() {
		const sandbox = new MicrosoftSandbox();
		await once(sandbox.server.listen({ host: '127.0.0.1', port: 0 }), 'listening');
		sandbox.origin = `http://127.0.0.1:${(sandbox.server.address() as AddressInfo).port}`;
		return sandbox;
	}

	async stop() {
		this.server.close().closeAllConnections();
		await once(this.server, 'close');
	}

	urlOf(endpoint: keyof typeof PATHS) {
		return this.origin + PATHS[endpoint];
	}

	requestsTo(endpoint: keyof typeof PATHS) {
		return this.requests.filter(({ path }) => path === PATHS[endpoint]);
	}

	/** For n8n's generic credential `oAuth2Api`. */
	get credential() {
		return {
			grantType: 'clientCredentials',
			accessTokenUrl: this.urlOf('token'),
			...CLIENT,
			scope: 'https://api.example/.default',
			authentication: 'body',
		};
	}

	private token({ body }: Received) {
		const isKnown =
			body.client_id === CLIENT.clientId && body.client_secret === CLIENT.clientSecret;
		return body.grant_type === 'client_credentials' && isKnown
			? json({ token_type: 'Bearer', expires_in: 3599, access_token: ACCESS_TOKEN })
			: json({ error: 'invalid_client' }, 401);
	}

	private answer(request: Received): Reply {
		this.requests.push(request);
		if (request.method === 'POST' && request.path === PATHS.token) return this.token(request);
		const name = (['defender', 'sentinel'] as const).find((key) => PATHS[key] === request.path);
		if (!name || request.method !== 'POST') return html(404);
		if (request.headers.authorization !== `Bearer ${ACCESS_TOKEN}`)
			return json({ error: { code: 'Unauthorized' } }, 401);
		const lastMinute = this.requestsTo(name).filter(({ at }) => at > Date.now() - MINUTE);
		if (lastMinute.length > this[name].requestsPerMinute)
			return json({ error: { code: 'TooManyRequests' } }, 429);
		return this.fault(request) ?? this[name].answer(request.body);
	}
}
