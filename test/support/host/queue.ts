import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Daemon, freePort } from './processes';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** Debian keeps PostgreSQL's server programs off the PATH. */
function postgresProgram(name: string) {
	const version = existsSync(DEBIAN_POSTGRES) && readdirSync(DEBIAN_POSTGRES).sort().at(-1);
	return version ? join(DEBIAN_POSTGRES, version, 'bin', name) : name;
}

/** Redis and PostgreSQL from the system's packages, on loopback, with the settings n8n needs for them. */
export async function startQueueBackend() {
	const [redisPort, postgresPort] = [await freePort(), await freePort()];
	const folder = mkdtempSync(join(tmpdir(), 'abusech-postgres-'));
	// PostgreSQL refuses to run as root.
	const idOf = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));
	const user = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
	if (user) chownSync(folder, user.uid, user.gid);
	const options = { ...user, cwd: folder };
	execFileSync(
		postgresProgram('initdb'),
		['-D', 'data', '-U', 'n8n', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
		options,
	);

	const postgres = new Daemon(
		postgresProgram('postgres'),
		['-D', 'data', '-h', '127.0.0.1', '-p', `${postgresPort}`, '-k', folder],
		options,
	);
	const redis = new Daemon(
		'redis-server',
		['--bind', '127.0.0.1', '--port', `${redisPort}`, '--save', ''],
		{ cwd: folder },
	);
	await postgres.ready('PostgreSQL', () => postgres.output.includes('ready to accept'));
	await redis.ready('Redis', () => /ready to accept/i.test(redis.output));
	return {
		env: {
			EXECUTIONS_MODE: 'queue',
			QUEUE_BULL_REDIS_HOST: '127.0.0.1',
			QUEUE_BULL_REDIS_PORT: `${redisPort}`,
			DB_TYPE: 'postgresdb',
			DB_POSTGRESDB_HOST: '127.0.0.1',
			DB_POSTGRESDB_PORT: `${postgresPort}`,
			DB_POSTGRESDB_DATABASE: 'postgres',
			DB_POSTGRESDB_USER: 'n8n',
			// Workers need not share a disk, so n8n keeps their files in the database.
			N8N_DEFAULT_BINARY_DATA_MODE: 'database',
		},
		async stop() {
			await Promise.all([postgres.stop('SIGINT'), redis.stop()]);
			rmSync(folder, { recursive: true, force: true });
		},
	};
}
