import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

import { seededRandom } from '../seeded';
import { BazaarService } from './bazaar';
import { HuntingService } from './hunting';
import { AUTH_KEY } from './records';
import { bytes, html, json, says, type Reply } from './replies';
import { receive, type Received } from './request';
import { ThreatFoxService } from './threatFox';
import { UrlhausService } from './urlhaus';
import { YaraifyService } from './yaraify';

let sandboxes = 0;

/** The five services on one loopback port, with their quirks. A path's first step picks one. */
export class Sandbox {
	threatFox = new ThreatFoxService();
	yaraify = new YaraifyService();
	hunting = new HuntingService();
	urlhaus = new UrlhausService();
	bazaar = new BazaarService();

	requests: Received[] = [];
	open = 0;
	peakOpen = 0;
	latencyMs = 0;
	/** Each answer's latency is off by up to this much either way, by a seeded draw. */
	jitterMs = 0;
	private readonly random = seededRandom(1);
	/** How far a test has put the wall clock off. The services keep the true time. */
	clientClockErrorMs = 0;
	/** A reply from here takes the place of the service's. */
	fault: (request: Received) => Reply | undefined = () => undefined;

	url = '';
	private readonly server = createServer((request, response) => {
		this.handle(request, response).catch((error) => bytes(String(error), 400)(response));
	});

	static async start() {
		const sandbox = new Sandbox();
		await once(sandbox.server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
		sandbox.url = `http://127.0.0.1:${(sandbox.server.address() as AddressInfo).port}`;
		return sandbox;
	}

	async stop() {
		this.server.close().closeAllConnections();
		await once(this.server, 'close');
	}

	/** Ports get reused, and the nodes cache and pause by address, so each sandbox has paths of its own. */
	private readonly name = `sandbox-${++sandboxes}`;

	get credential() {
		return {
			authKey: AUTH_KEY,
			scanBaseUrl: `${this.url}/yaraify/${this.name}`,
			iocBaseUrl: `${this.url}/threatfox/${this.name}`,
			urlhausBaseUrl: `${this.url}/urlhaus/${this.name}`,
			bazaarBaseUrl: `${this.url}/bazaar/${this.name}`,
			huntingBaseUrl: `${this.url}/hunting/${this.name}`,
			rulesArchiveUrl: `${this.url}/rules/${this.name}.zip`,
		};
	}

	/** The next requests get these replies in turn; with a query first, only requests for it. */
	failNext(...script: [query: string, ...Reply[]] | Reply[]) {
		const query = typeof script[0] === 'string' ? script.shift() : undefined;
		this.fault = (request) =>
			!query || request.query === query ? (script.shift() as Reply) : undefined;
	}

	alwaysAnswer(reply: Reply, query?: string) {
		this.fault = (request) => (!query || request.query === query ? reply : undefined);
	}

	get queries() {
		return this.requests.map(({ query }) => query);
	}

	get bodies() {
		return this.requests.map(({ body }) => body);
	}

	private async handle(incoming: IncomingMessage, response: ServerResponse) {
		this.peakOpen = Math.max(this.peakOpen, ++this.open);
		response.on('close', () => this.open--);
		const request = await receive(incoming);
		this.requests.push(request);
		const latency =
			this.latencyMs > 0 && delay(this.latencyMs + (2 * this.random() - 1) * this.jitterMs);
		const reply = this.fault(request) ?? (await this.atTrueTime(() => this.answer(request)));
		await latency;
		reply(response);
	}

	private atTrueTime<T>(work: () => T) {
		const { now } = Date;
		Date.now = () => now() - this.clientClockErrorMs;
		try {
			return work();
		} finally {
			Date.now = now;
		}
	}

	private async export({ service, route, query }: Received): Promise<Reply> {
		if (!route.includes(`/${AUTH_KEY}/`)) return json({ query_status: 'unknown_auth_key' }, 403);
		if (service === 'threatfox' && query === 'full.json.zip')
			return bytes(await this.threatFox.fullExport());
		if (service === 'urlhaus' && query === 'online.json') return json(this.urlhaus.onlineExport());
		return json({ status: 404, message: 'Invalid export file name' }, 404);
	}

	private async answer(request: Received): Promise<Reply> {
		const { service, method, route, body, headers } = request;
		if (service === 'rules') return bytes(await this.yaraify.hub.archive());
		if (method === 'GET' && route.startsWith('/v2/files/exports/'))
			return await this.export(request);
		const isApi =
			service === 'urlhaus'
				? /^\/v1\/.*\/$/.test(route)
				: method === 'POST' && route === '/api/v1/';
		if (!isApi) return html(404);
		const key = headers['auth-key'];
		if (!key) return json({ error: 'Unauthorized' }, 401);
		if (key !== AUTH_KEY)
			return service === 'hunting'
				? says('unknown_auth_key')
				: json({ query_status: 'unknown_auth_key' }, 403);
		// The sisters read forms only, and find nothing in a JSON body.
		const form = headers['content-type']?.includes('json') ? {} : (body as Record<string, string>);
		if (service === 'urlhaus') return await this.urlhaus.answer(request, form);
		if (service === 'bazaar') return await this.bazaar.answer(form);
		if (service === 'threatfox') return this.threatFox.answer(body);
		return service === 'hunting' ? this.hunting.answer(body) : await this.yaraify.answer(request);
	}
}
