import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

import { cachedN8n, IS_N8N_1, N8N_VERSION, npm } from './cache';
import { Daemon, freePort } from './processes';
import { startQueueBackend } from './queue';
import { RestApi } from './restApi';

export const ROOT = join(__dirname, '../../..');

/** Everything that would make n8n call out. */
const SWITCHED_OFF = [
	...[
		'DIAGNOSTICS',
		'VERSION_NOTIFICATIONS',
		'VERSION_NOTIFICATIONS_WHATS_NEW',
		'TEMPLATES',
		'DYNAMIC_BANNERS',
	],
	...[
		'LICENSE_AUTO_RENEW',
		'VERIFIED_PACKAGES',
		'UNVERIFIED_PACKAGES',
		'AI',
		'AI_GATEWAY',
		'PYTHON',
		'PERSONALIZATION',
	],
].map((name) => [`N8N_${name}_ENABLED`, 'false']);

const SETTINGS = {
	...Object.fromEntries(SWITCHED_OFF),
	...(IS_N8N_1
		? { N8N_EXPRESSION_ENGINE: 'legacy', N8N_DISABLED_MODULES: 'insights' }
		: {
				N8N_DISABLED_MODULES:
					'mcp-registry,instance-ai,agents,chat-hub,workflow-builder,quick-connect,otel,insights',
			}),
	N8N_LISTEN_ADDRESS: '127.0.0.1',
	N8N_WORKER_SERVER_ADDRESS: '127.0.0.1',
	N8N_HOST: '127.0.0.1',
	N8N_SECURE_COOKIE: 'false',
	N8N_DEFAULT_BINARY_DATA_MODE: 'filesystem',
	N8N_ENCRYPTION_KEY: 'a-throwaway-instance',
};

export async function packTarball(folder: string) {
	await npm('Building and packing', ['pack', '--pack-destination', folder], ROOT);
	return join(
		folder,
		readdirSync(folder).find((name) => name.endsWith('.tgz'))!,
	);
}

/** Puts the package into n8n's folder `nodes`. */
export type Install = (nodes: string) => Promise<void>;

/** `source` is a tarball or a git URL. */
export const npmInstall = (nodes: string, source: string) =>
	npm(
		'Installing the package',
		['install', '--prefix', nodes, '--legacy-peer-deps', source],
		nodes,
	);

interface Options {
	/** Without it, this checkout is packed and installed as the README says. */
	install?: Install;
	queue?: boolean;
	env?: Record<string, string>;
}

/** A real n8n on loopback, in a throwaway folder, with this package installed. */
export class N8n {
	readonly folder = mkdtempSync(join(tmpdir(), 'abusech-n8n-'));
	api!: RestApi;
	main!: Daemon;
	workers: Daemon[] = [];
	private readonly daemons: Daemon[] = [];
	private env: Record<string, string> = {};
	private backend?: Awaited<ReturnType<typeof startQueueBackend>>;

	async start({ install, queue, env }: Options = {}) {
		await cachedN8n();
		const nodes = join(this.folder, '.n8n/nodes');
		mkdirSync(nodes, { recursive: true });
		if (install) await install(nodes);
		else await npmInstall(nodes, await packTarball(nodes));

		if (queue) this.backend = await startQueueBackend();
		const port = await freePort();
		this.env = {
			...SETTINGS,
			...this.backend?.env,
			...env,
			N8N_USER_FOLDER: this.folder,
			N8N_PORT: `${port}`,
		};
		this.api = new RestApi(`http://127.0.0.1:${port}`);
		console.log(`Starting n8n ${N8N_VERSION}${queue ? ' in queue mode' : ''}`);
		await this.startMain();
		await this.api.setUpOwner();
		await this.startWorkers(queue ? 2 : 0);
	}

	private async startWorkers(count: number) {
		while (this.workers.length < count) {
			const worker = await this.launch('worker', '--concurrency=5');
			await worker.ready('A worker', () => worker.output.includes('worker is now ready'));
			this.workers.push(worker);
		}
	}

	private async launch(...args: string[]) {
		const { nodeBin, script } = await cachedN8n();
		// Nothing else is inherited, so no setting of the user's own n8n applies.
		const env = {
			...this.env,
			HOME: this.folder,
			PATH: nodeBin + delimiter + process.env.PATH,
			N8N_RUNNERS_BROKER_PORT: `${await freePort()}`,
		};
		const daemon = new Daemon(join(nodeBin, 'node'), [script, ...args], { env, cwd: this.folder });
		this.daemons.push(daemon);
		return daemon;
	}

	private async startMain() {
		this.main = await this.launch('start');
		await this.main.ready(
			'n8n',
			() =>
				this.main.output.includes('Editor is now accessible') && this.api.call('GET', '/settings'),
		);
	}

	async restart(whileDown: () => void = () => undefined) {
		await this.main.stop();
		whileDown();
		await this.startMain();
	}

	async restartWithWorkers(whileDown: () => void) {
		const stopped = this.workers.splice(0);
		await Promise.all(stopped.map((worker) => worker.stop()));
		await this.restart(whileDown);
		await this.startWorkers(stopped.length);
	}

	get log() {
		return this.daemons.map(({ output }) => output).join('\n');
	}

	async stop() {
		await Promise.all(this.daemons.map((daemon) => daemon.stop()));
		await this.backend?.stop();
		rmSync(this.folder, { recursive: true, force: true });
	}
}
