import { removeUserFolder } from '../../support/engine/environment';

import { Engine } from '../../support/engine/engine';
import { Sandbox } from '../../support/sandbox/server';
import { checkReadQueries } from './check';

async function main() {
	const { ABUSECH_AUTH_KEY: authKey, ABUSECH_IDENTIFIER: identifier } = process.env;
	const sandbox = process.argv.includes('--sandbox') ? await Sandbox.start() : undefined;
	if (!sandbox && !authKey) {
		console.error(
			'Set ABUSECH_AUTH_KEY to check the real services, or try: npm run test:live -- --sandbox',
		);
		process.exitCode = 2;
		return;
	}
	console.log(
		`Checking ${sandbox ? 'the local sandbox' : 'the real abuse.ch services'}, read-only.\n`,
	);
	sandbox?.yaraify.scan('A task to list', 'listed.txt', { identifier: 'sandbox' });
	await checkReadQueries(
		new Engine(sandbox?.credential ?? { authKey }),
		sandbox ? 'sandbox' : identifier,
		({ query, outcome, note }) => {
			console.log(`${outcome.padEnd(8)} ${query.padEnd(28)} ${note}`);
			if (outcome === 'differs' || outcome === 'failed') process.exitCode = 1;
		},
	);
	await sandbox?.stop();
}

void main().finally(removeUserFolder);
