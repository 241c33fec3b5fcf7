import assert from 'node:assert/strict';
import { test } from 'node:test';

import { attachment, htmlPart, mail, multipart, WRAPPERS } from '../shared/indicators/mails';
import { example } from '../support/host/workflows';
import { DAY, SAMPLE, SAMPLE_SHA256, stamp } from '../support/sandbox/records';
import { html, says } from '../support/sandbox/replies';
import { formOf, itemsAt, type Stage } from './stage';

interface Summary {
	verdict: string;
	text: string;
	counts: { failed: number };
	listed: Array<{ indicator: string; found_in: string[] }>;
}

const summaryOf = async (response: Response) => {
	assert.equal(response.status, 200, await response.clone().text());
	return (await response.json()) as Summary;
};

/** The examples that a request or a schedule starts. Each meets a hit, a miss and a failing service. */
export function playbooks(stage: Stage) {
	const breakSearch = () =>
		(stage.sandbox.fault = ({ body }) =>
			body.search_term === 'broken.example' ? html() : undefined);

	/** The example once more, with a key that has no copy of the export yet and cannot get one. */
	async function withoutExport(name: string, path: string) {
		const { api, sandbox } = stage;
		const workflow = example(name);
		workflow.nodes[1].parameters = { ...workflow.nodes[1].parameters, path };
		const iocBaseUrl = `${sandbox.url}/threatfox/sandbox-999`;
		await api.activate(
			workflow,
			await api.addCredential('abuseChApi', path, { ...sandbox.credential, iocBaseUrl }),
		);
		sandbox.alwaysAnswer(html(), 'full.json.zip');
	}

	test('enrich-alert', async () => {
		const { api, sandbox } = stage;
		await api.activate(example('enrich-alert'));
		breakSearch();
		const post = (message: string) =>
			api.post('/webhook/abusech-alert', { user: 'j.green', message });
		const hit = await summaryOf(
			await post('10.0.0.5 called hxxps://c2[.]example/a and broken.example'),
		);
		assert.deepEqual(
			[hit.verdict, hit.counts.failed, hit.listed[0].found_in],
			['listed', 1, ['body.message']],
		);
		assert.match(hit.text, /c2\[\.\]example.*PaperKite/);
		assert.equal((await summaryOf(await post('unknown.example'))).verdict, 'not_listed');
		const failed = await post('unknown.example broken.example');
		assert.equal(failed.status, 502);
		assert.match(await failed.text(), /^Not checked: ThreatFox sent an answer that cannot be read/);
		assert.ok(!JSON.stringify(sandbox.bodies).includes('j.green'));
	});

	test('triage-phishing-mail', async () => {
		const { api, sandbox } = stage;
		await api.activate(example('triage-phishing-mail'));
		breakSearch();
		const eml = (link: string, ...files: string[]) =>
			mail(multipart([htmlPart(`<a href="${link}">Open</a>`, 'base64'), ...files]));
		const post = (content: Buffer) => api.post('/webhook/abusech-mail', content);

		const files = [attachment('empty.txt', ''), attachment('invoice.doc', SAMPLE)];
		const byFile = await summaryOf(await post(eml('https://broken.example/', ...files)));
		assert.deepEqual(
			byFile.listed.map(({ indicator, found_in }) => [indicator, found_in]),
			[[SAMPLE_SHA256, ['invoice.doc']]],
		);
		const form = formOf({
			data: [eml(WRAPPERS.proofpointV3('https://c2.example/a')), 'reported.eml'],
		});
		assert.equal(
			(await summaryOf(await api.post('/webhook/abusech-mail', form))).verdict,
			'listed',
		);
		assert.equal(
			(await summaryOf(await post(eml('https://unknown.example/')))).verdict,
			'not_listed',
		);
		for (const content of [eml('https://broken.example/'), Buffer.from('no mail')])
			assert.equal((await post(content)).status, 502);
		assert.deepEqual(
			sandbox.requests.flatMap(({ parts }) => parts),
			[],
		);
	});

	test('serve-firewall-list', async () => {
		const { api, sandbox, queue } = stage;
		sandbox.threatFox.add('198.51.100.200:443', { first_seen: stamp(Date.now() - 150 * DAY) });
		sandbox.threatFox.add('old.example', { first_seen: stamp(Date.now() - 150 * DAY) });
		await api.activate(example('serve-firewall-list'));
		for (let pull = 0; pull < 3; pull++) {
			const response = await api.get('/webhook/abusech-list');
			assert.match(response.headers.get('content-type')!, /^text\/plain/);
			// 192.0.2.15 is listed below the example's confidence level.
			assert.deepEqual(
				[response.status, await response.text()],
				[200, '192.0.2.1\n198.51.100.200\n'],
			);
		}
		// Each worker has a copy of its own.
		assert.ok(
			sandbox.queries.filter((query) => query === 'full.json.zip').length <= (queue ? 2 : 1),
		);

		await withoutExport('serve-firewall-list', 'no-list');
		const failed = await api.get('/webhook/no-list');
		assert.equal(failed.status, 503);
		assert.match(await failed.text(), /^No list: ThreatFox/);
	});

	test('hunt-in-logs', async () => {
		const { api, sandbox } = stage;
		await api.activate(example('hunt-in-logs'));
		const csv = (...rows: string[]) =>
			Buffer.from(['\uFEFFtime,user,target,status', ...rows, ''].join('\r\n'));
		const quiet = ['09:00,j.green,unknown.example,200', '09:01,-,-,'];
		const before = sandbox.requests.length;
		const logs = csv(
			...quiet,
			'09:02,a.smith,old.example,200',
			'09:03,a.smith,https://shared.example/u/Drop.exe,200',
		);
		const hit = await summaryOf(
			await api.post('/webhook/abusech-hunt', formOf({ data: [logs, 'proxy.csv'] })),
		);
		assert.deepEqual(
			hit.listed.map(({ found_in }) => found_in),
			[['rows[2].target'], ['rows[3].target']],
		);
		assert.equal(
			(await summaryOf(await api.post('/webhook/abusech-hunt', csv(...quiet)))).verdict,
			'not_listed',
		);
		assert.ok(!JSON.stringify(sandbox.bodies.slice(before)).includes('.example'));

		await withoutExport('hunt-in-logs', 'no-hunt');
		assert.equal((await api.post('/webhook/no-hunt', csv(...quiet))).status, 500);
	});

	test('scan-from-form', async () => {
		const { api, sandbox } = stage;
		const id = await api.activate(example('scan-from-form'));
		let uploads = 0;
		const replyTo = async (content: string) => {
			const response = await api.post(
				'/form/abusech-scan',
				formOf({ 'field-0': [content, 'a.exe'] }),
			);
			const { formWaitingUrl } = (await response.json()) as { formWaitingUrl: string };
			await api.ended(id, ++uploads);
			return await (await fetch(formWaitingUrl)).text();
		};
		const hit = await replyTo(`${SAMPLE} by form`);
		assert.match(
			hit,
			/YARA win_paperkite; 1 non-public YARA rule; ClamAV Win\.Trojan\.PaperKite-1/,
		);
		assert.doesNotMatch(hit, /win_paperkite_private/);
		sandbox.yaraify.scan('harmless').readyAt = Date.parse('2026-03-08');
		assert.match(await replyTo('harmless'), /Nothing matched in the scan of 2026-03-08/);
		assert.match(await replyTo(''), /The file was not scanned/);
		sandbox.alwaysAnswer(html(), 'lookup_hash');
		assert.match(await replyTo('another'), /The file was not scanned/);
	});

	test('daily-stix-export', async () => {
		const { api, sandbox } = stage;
		const runOnce = async () => {
			const workflow = example('daily-stix-export');
			workflow.nodes[1].parameters = {
				rule: { interval: [{ field: 'seconds', secondsInterval: 2 }] },
			};
			const id = await api.activate(workflow);
			const [execution] = await api.ended(id);
			await api.call('POST', `/workflows/${id}/deactivate`, {});
			return execution;
		};
		const [file] = itemsAt([await runOnce()], 'Placeholder: Import the Bundle');
		const query = new URLSearchParams({ id: file.binary!.data.id!, action: 'download' });
		const response = await fetch(`${api.url}/rest/binary-data?${query}`, {
			headers: { Cookie: api.cookie },
		});
		const bundle = (await response.json()) as { type: string; objects: Array<{ name?: string }> };
		const holds = (value: string) => bundle.objects.some(({ name }) => name === value);
		assert.deepEqual(
			[bundle.type, holds('c2.example'), holds('old.example')],
			['bundle', true, false],
		);

		sandbox.alwaysAnswer(says('no_result'), 'get_iocs');
		const failed = await runOnce();
		assert.deepEqual([failed.status, itemsAt([failed], 'Make File')], ['error', []]);
	});
}
