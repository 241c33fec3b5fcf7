import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

const givenPorts = new Set<number>();

/** None is given twice, since its server may be about to start or to restart. */
export async function freePort(): Promise<number> {
	const server = createServer().listen(0, '127.0.0.1');
	await once(server, 'listening');
	const { port } = server.address() as AddressInfo;
	await once(server.close(), 'close');
	if (givenPorts.has(port)) return await freePort();
	givenPorts.add(port);
	return port;
}

/** Rejects while nothing listens on this loopback port. */
export async function accepts(port: number) {
	const socket = connect(port, '127.0.0.1');
	await once(socket, 'connect');
	socket.destroy();
	return true;
}

/** Gives the first truthy result. An error counts as "not yet", and is shown if time runs out. */
export async function eventually<T>(what: string, probe: () => T | Promise<T>, seconds = 120) {
	let lastError: unknown;
	for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await delay(300)) {
		try {
			const result = await probe();
			if (result) return result;
		} catch (error) {
			lastError = error;
		}
	}
	throw new Error(`Gave up waiting for ${what}. ${lastError ?? ''}`);
}

/** A server that we started. It ends with this process at the latest. */
export class Daemon {
	output = '';
	private readonly child;
	private readonly ended;

	constructor(command: string, args: string[], options: SpawnOptions = {}) {
		const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
		for (const stream of [child.stdout, child.stderr])
			stream.on('data', (text) => (this.output += text));
		const kill = () => child.kill('SIGKILL');
		process.setMaxListeners(50).on('exit', kill);
		this.child = child;
		this.ended = once(child, 'exit')
			.catch((error) => (this.output += error.message))
			.finally(() => process.off('exit', kill));
	}

	get pid() {
		return this.child.pid!;
	}

	/** Waits for `probe`, and shows the server's output if it ends first. */
	async ready(what: string, probe: () => unknown) {
		let over = false;
		void this.ended.then(() => (over = true));
		await eventually(what, () => over || probe(), 240);
		if (over) throw new Error(`${what} ended:\n${this.output.slice(-3000)}`);
	}

	async stop(signal: NodeJS.Signals = 'SIGTERM') {
		this.child.kill(signal);
		const force = setTimeout(() => this.child.kill('SIGKILL'), 15_000);
		await this.ended;
		clearTimeout(force);
	}
}
