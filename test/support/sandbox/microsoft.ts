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
	defenderList: '/api/indicators',
	defenderDelete: '/api/indicators/BatchDelete',
	sentinel:
		'/workspaces/workspace/threat-intelligence-stix-objects:upload?api-version=2024-02-01-preview',
};

const PER_MINUTE = { defender: 30, defenderDelete: 30, defenderList: 100, sentinel: 100 };

const endpointOf = ({ method, path }: Received) =>
	(Object.keys(PATHS) as Array<keyof typeof PATHS>).find((name) =>
		name === 'defenderList'
			? method === 'GET' && path.split('?')[0] === PATHS[name]
			: method === 'POST' && path === PATHS[name],
	);

/** Stand-ins for Defender and Sentinel on a loopback port, behind OAuth2's client credentials. */
export class MicrosoftSandbox {
	defender = new DefenderService();
	sentinel = new SentinelService();
	requests: Received[] = [];
	/** A reply from here takes the place of Defender's or Sentinel's. */
	fault: (request: Received) => Reply | undefined = () => undefined;

	origin = '';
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
		return this.requests.filter((request) => endpointOf(request) === endpoint);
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
		const name = endpointOf(request);
		if (name === 'token') return this.token(request);
		if (!name) return html(404);
		if (request.headers.authorization !== `Bearer ${ACCESS_TOKEN}`)
			return json({ error: { code: 'Unauthorized' } }, 401);
		const lastMinute = this.requestsTo(name).filter(({ at }) => at > Date.now() - MINUTE);
		if (lastMinute.length > PER_MINUTE[name])
			return json({ error: { code: 'TooManyRequests' } }, 429);
		const answers = {
			defender: () => this.defender.import(request.body),
			defenderList: () => this.defender.list(new URL(request.path, this.origin)),
			defenderDelete: () => this.defender.delete(request.body),
			sentinel: () => this.sentinel.answer(request.body),
		};
		return this.fault(request) ?? answers[name]();
	}
}
