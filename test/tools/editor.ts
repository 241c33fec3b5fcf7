import '../support/loopbackOnly';

import { CATALOG_TOKEN } from '../support/sandbox/records';
import { Sandbox } from '../support/sandbox/server';
import { N8n } from '../support/host/n8n';
import { OWNER } from '../support/host/restApi';
import { example, exampleNames } from '../support/host/workflows';

const NEWS_EVERY_MS = 30_000;

async function main() {
	const sandbox = await Sandbox.start();
	const n8n = new N8n();
	const stop = (code: number) =>
		Promise.all([n8n.stop(), sandbox.stop()]).finally(() => process.exit(code));
	for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop(0));
	try {
		await n8n.start();
		await n8n.api.useCredential({ ...sandbox.credential, catalogToken: CATALOG_TOKEN });
		for (const name of exampleNames) await n8n.api.import(example(name));
	} catch (error) {
		console.error(error);
		await stop(1);
	}

	let news = 0;
	setInterval(() => {
		sandbox.threatFox.add(`fresh-${++news}.example`);
		sandbox.urlhaus.add(`http://fresh-${news}.example/a.exe`);
		sandbox.bazaar.add(`A harmless sample, number ${news}`);
		sandbox.yaraify.scan(`paper-kite-marker ${news}`, `fresh-${news}.bin`);
	}, NEWS_EVERY_MS);
	console.log(`
  Editor    ${n8n.api.url}
  Sign in   ${OWNER.email} / ${OWNER.password}

The credential points at a local sandbox with invented records, which gains new ones every
${NEWS_EVERY_MS / 1000} seconds. Try looking up c2[.]example or 192.0.2.1. Ctrl-C stops everything and discards your changes.`);
}

void main();
