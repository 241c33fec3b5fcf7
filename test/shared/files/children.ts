import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import { once } from 'node:events';

const { fork } = childProcess;

/** Watches the reading processes that this process starts, and gives them the faulty reader. */
export class Children {
	readonly started: ChildProcess[] = [];
	/** Laid over the options of the next starts. */
	options: ForkOptions = {};

	constructor() {
		childProcess.fork = ((path: string, args: string[], options: ForkOptions) => {
			const execArgv = [...options.execArgv!, '--require', require.resolve('./faultyReader')];
			const child = fork(path, args, { ...options, execArgv, ...this.options });
			this.started.push(child);
			return child;
		}) as typeof fork;
	}

	get running() {
		return this.started.filter(
			({ pid, exitCode, signalCode }) => pid && exitCode === null && !signalCode,
		);
	}

	async endAll() {
		await Promise.all(
			this.running.map((child) => {
				child.ref();
				child.kill('SIGKILL');
				return once(child, 'exit');
			}),
		);
	}

	async close() {
		childProcess.fork = fork;
		await this.endAll();
	}
}
