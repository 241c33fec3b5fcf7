import { removeUserFolder } from '../../support/engine/environment';

import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import { attachment, htmlPart, mail, multipart, WRAPPERS } from '../../shared/indicators/mails';
import { Engine, storedFile } from '../../support/engine/engine';
import { SAMPLE, SAMPLE_SHA256, TIN_MOTH } from '../../support/sandbox/records';
import { Sandbox } from '../../support/sandbox/server';
import { defang } from '../../../nodes/shared/indicators/parse/refang';

const LOOK_UP = 'abuseCh.indicator.lookUp';

const ALERT = `Host 10.0.0.5 called hxxps://c2[.]example/login and 192.0.2[.]1, then fetched setup.exe from
files.example. Also seen: 192.0.2.7, unknown.example and ${SAMPLE_SHA256}.`;

const heading = (text: string) => console.log(`\n${text}`);
const row = (first: unknown, ...rest: unknown[]) =>
	console.log(`  ${String(first).padEnd(15)} ${rest.flat().filter(Boolean).join('  ')}`.trimEnd());

async function printDetails(engine: Engine, iocs: IDataObject[] | null) {
	if (!iocs) return row('nothing new');
	const fields = ['ioc', 'malware_printable', 'confidence_level', 'comment'];
	const items = iocs.slice(0, 5).map((json) => ({ json }));
	for (const ioc of await engine.json(
		'threatFox.ioc.get',
		{ iocId: '={{ $json.id }}', output: 'fields', fields },
		{ items },
	)) {
		row(
			`IOC ${ioc.id}`,
			defang(String(ioc.ioc)),
			ioc.malware_printable,
			`confidence ${ioc.confidence_level}`,
			ioc.comment,
		);
	}
}

async function followFeed(engine: Engine, sandbox?: Sandbox) {
	const trigger = engine.trigger({ event: 'newIoc' });
	heading('1. The New IOC trigger takes its baseline');
	await printDetails(engine, await trigger.poll());
	if (sandbox) {
		sandbox.threatFox.add('198.51.100.23:8443');
		sandbox.threatFox.add('https://drop.example/payload', TIN_MOTH);
		sandbox.threatFox.add('late.example', { id: 99 });
		heading(
			'2. Three IOCs arrive, one late and with a low id. Each is emitted and fetched in detail',
		);
	} else {
		heading('2. A manual test gives the latest IOCs. Each is fetched in detail');
	}
	await printDetails(engine, await trigger.poll(sandbox ? 'trigger' : 'manual'));
	heading('3. The next poll repeats nothing');
	await printDetails(engine, await trigger.poll());
}

async function scanFile(engine: Engine) {
	heading('4. A harmless file is scanned, without being shared');
	const items = [{ json: {}, binary: { data: await storedFile(SAMPLE, 'invoice.txt') } }];
	const [scan] = await engine.json('yaraify.file.scan', {}, { items });
	row('file', scan.file_name, scan.sha256_hash);
	row('YARA', scan.yara_matches, `(${scan.masked_match_count} more masked)`);
	row('ClamAV', scan.clamav_matches);
}

async function lookUp(engine: Engine, parameters: object) {
	const results = await engine.json(
		LOOK_UP,
		{ ...parameters, summarize: false },
		{
			onError: 'continueRegularOutput',
		},
	);
	for (const { verdict, reason, defanged, malware, error, details } of results) {
		if (error) row('error', `${error}:`, (details as IDataObject).description);
		else row(verdict, defanged, malware, reason && `(${reason})`);
	}
	if (results.some(({ error }) => error)) process.exitCode = 1;
}

const REPORTED_MAIL = mail(
	multipart([
		htmlPart(
			`<a href="${WRAPPERS.safeLinks('https://shared.example/u/Drop.exe')}">Your invoice</a>`,
			'base64',
		),
		attachment('invoice.doc', SAMPLE),
	]),
);

/** What the examples answer a webhook with. */
async function summarize(engine: Engine, source: string, item: INodeExecutionData) {
	const [{ text }] = await engine.json(LOOK_UP, { source }, { items: [item] });
	console.log(String(text).replace(/^/gm, '  '));
}

async function main() {
	const authKey = process.env.ABUSECH_AUTH_KEY;
	const sandbox = authKey ? undefined : await Sandbox.start();
	const engine = new Engine(sandbox?.credential ?? { authKey });
	const indicators = process.argv.slice(2);
	console.log(
		sandbox
			? 'Using the local sandbox, with invented records. Set ABUSECH_AUTH_KEY to ask the real services.'
			: 'Using the real abuse.ch services, read-only: the scan is left out.',
	);
	try {
		if (indicators.length > 0) {
			heading('Looking up');
			return await lookUp(engine, { value: indicators.join('\n').replace(/^=/, ' =') });
		}
		await followFeed(engine, sandbox);
		if (sandbox) await scanFile(engine);
		heading(
			`${sandbox ? 5 : 4}. The abuse.ch node checks each indicator of a pasted alert\n${ALERT.replace(/^/gm, '  > ')}`,
		);
		await lookUp(engine, { source: 'text', text: ALERT });
		heading('   By default, the alert gets one answer with a message');
		await summarize(engine, 'item', { json: { message: ALERT } });
		heading(`${sandbox ? 6 : 5}. So does a reported mail, with a rewritten link and an attachment`);
		await summarize(engine, 'file', {
			json: {},
			binary: { data: await storedFile(REPORTED_MAIL, 'reported.eml') },
		});
	} finally {
		await sandbox?.stop();
	}
}

main()
	.catch((error) => {
		console.error(`\n${error.message} ${error.description ?? ''}`);
		process.exitCode = 1;
	})
	.finally(removeUserFolder);
