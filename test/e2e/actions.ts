import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../support/host/processes';
import { builtIn, chain, example, ours, webhook } from '../support/host/workflows';
import { hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';
import { bytes, html, stall } from '../support/sandbox/replies';
import { formOf, itemsAt, valuesAt, type Stage } from './stage';

export function actions(stage: Stage) {
	test('example: an alert is enriched, and a failure takes neither branch', async () => {
		const { api, sandbox } = stage;
		const id = await api.activate(example('enrich-alert'));
		sandbox.fault = ({ body }) => (body.search_term === 'broken.example' ? html() : undefined);
		for (const message of [
			'10.0.0.5 called hxxps://c2[.]example/a',
			'files.example',
			'broken.example',
		]) {
			await api.post('/webhook/abusech-alert', { message });
		}
		const executions = await api.ended(id, 3);
		const verdictsAt = (node: string) =>
			valuesAt(executions, node, 'intel').flatMap((results) =>
				Object.values(results).map((result) => (result as { verdict: string }).verdict),
			);
		assert.deepEqual(verdictsAt('Placeholder: Open an Incident'), ['private', 'listed']);
		assert.deepEqual(verdictsAt('Placeholder: Normal Triage'), ['related']);
		assert.equal(
			executions[2].data.resultData.error?.message,
			'ThreatFox sent an answer that cannot be read',
		);
	});

	test('example: a mail is triaged, with uploads from binary storage', async () => {
		const { api, sandbox, queue } = stage;
		const id = await api.activate(example('triage-phishing-mail'));
		const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
		const text = '<a href="https://c2.example/login">https://sso.corp.example</a>';
		await api.post(
			'/webhook/abusech-mail',
			formOf({ text, a: [`${SAMPLE} again`, 'invoice.doc'], b: [everyByte, 'logo.bin'] }),
		);
		const executions = await api.ended(id);
		assert.match(
			itemsAt(executions, 'Reported Mail')[0].binary!.b.id!,
			queue ? /^database/ : /^filesystem/,
		);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Report Bad Links', 'indicator'), [
			'https://c2.example/login',
		]);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Report Bad Files', 'file_name'), [
			'invoice.doc',
		]);
		const upload = sandbox.requests.find(({ parts }) => parts[1]?.fileName === 'logo.bin');
		assert.deepEqual([upload?.parts[1].content, upload?.body.share_file], [everyByte, 0]);
		assert.ok(!JSON.stringify(sandbox.bodies).includes('corp.example'));
	});

	test('example: a file from a form is scanned, and the form replies', async () => {
		const { api } = stage;
		const id = await api.activate(example('scan-from-form'));
		const response = await api.post(
			'/form/abusech-scan',
			formOf({ 'field-0': [`${SAMPLE} by form`, 'a.exe'] }),
		);
		const { formWaitingUrl } = (await response.json()) as { formWaitingUrl: string };
		await api.ended(id);
		const page = await (await fetch(formWaitingUrl)).text();
		assert.match(page, /win_paperkite, win_paperkite_private, Win\.Trojan\.PaperKite-1/);
	});

	test('example: the daily STIX export makes a bundle file', async () => {
		const { api } = stage;
		const workflow = example('daily-stix-export');
		workflow.nodes[1].parameters = {
			rule: { interval: [{ field: 'seconds', secondsInterval: 3 }] },
		};
		const id = await api.activate(workflow);
		const [file] = itemsAt(await api.ended(id), 'Placeholder: Import the Bundle');
		await api.call('POST', `/workflows/${id}/deactivate`, {});
		const query = new URLSearchParams({ id: file.binary!.data.id!, action: 'download' });
		const response = await fetch(`${api.url}/rest/binary-data?${query}`, {
			headers: { Cookie: api.cookie },
		});
		const bundle = (await response.json()) as {
			type: string;
			objects: Array<{ pattern?: string }>;
		};
		assert.equal(bundle.type, 'bundle');
		assert.ok(
			bundle.objects.some(({ pattern }) => pattern === "[domain-name:value = 'c2.example']"),
		);
	});

	test('a sample is downloaded, decrypted and scanned again', async () => {
		const download = ours('Download', 'yaraify.file.download', {
			hash: SAMPLE_SHA256,
			extract: true,
		});
		await stage.api.activate(
			chain(
				'Round trip',
				webhook('sample'),
				download,
				ours('Scan', 'yaraify.file.scan', { wait: false }),
			),
		);
		const result = (await (await stage.api.post('/webhook/sample', {})).json()) as {
			sha256_hash: string;
		};
		assert.equal(result.sha256_hash, hashOf('sha256', SAMPLE));
	});

	test('stopping an execution closes its requests', async () => {
		const { api, sandbox } = stage;
		const id = await api.activate(
			chain(
				'Stalled',
				webhook('stalled', 'onReceived'),
				ours('Search', 'threatFox.ioc.search', { searchTerm: 'stalled' }),
			),
		);
		let closed = false;
		sandbox.failNext('search_ioc', (response) =>
			stall(response.on('close', () => (closed = true))),
		);
		await api.post('/webhook/stalled', {});
		const searches = () => sandbox.bodies.filter((body) => body.search_term === 'stalled').length;
		await eventually('the request', searches);
		await api.call('POST', `/executions/${(await api.executions(id))[0].id}/stop`, {});
		await eventually('the request to close', () => closed, 20);
		assert.equal(searches(), 1);
	});

	test("with our credential, n8n's HTTP Request node follows no redirect", async () => {
		const { api, sandbox } = stage;
		const url = `${sandbox.credential.iocBaseUrl}/api/v1/`;
		const parameters = {
			url,
			authentication: 'predefinedCredentialType',
			nodeCredentialType: 'abuseChApi',
		};
		await api.activate(
			chain('By hand', webhook('by-hand'), {
				...builtIn('Request', 'httpRequest', 4.2, parameters),
				credentials: api.credential,
			}),
		);
		sandbox.fault = ({ method }) =>
			method === 'GET' ? bytes('', 307, { Location: `${sandbox.url}/elsewhere` }) : undefined;
		await api.post('/webhook/by-hand', {});
		const gets = sandbox.requests.filter(({ method }) => method === 'GET');
		assert.deepEqual(
			gets.map(({ service, headers }) => [service, headers['auth-key']]),
			[['threatfox', sandbox.credential.authKey]],
		);
	});
}
