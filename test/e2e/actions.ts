import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../support/host/processes';
import { builtIn, chain, ours, webhook } from '../support/host/workflows';
import { THREATFOX_ALONE } from '../support/lookUp';
import { hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';
import { bytes, html, says, stall } from '../support/sandbox/replies';
import { formOf, itemsAt, type Stage } from './stage';

export function actions(stage: Stage) {
	const rows = builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });

	test('the items of a run share requests and Max Concurrent Requests', async () => {
		const { api, sandbox } = stage;
		const search = ours('Search', 'threatFox.ioc.search', {
			searchTerm: '={{ $json.term }}',
			options: { maxConcurrency: 2 },
		});
		await api.activate(chain('Routed', webhook('routed'), rows, search));
		sandbox.peakOpen = 0;
		// Answers are held until two are open, so the peak does not depend on timing.
		sandbox.alwaysAnswer(async (response) => {
			await eventually('two open requests', () => sandbox.peakOpen >= 2);
			says('no_result')(response);
		});
		const before = sandbox.requests.length;
		await api.post('/webhook/routed', {
			rows: Array.from({ length: 40 }, (_, at) => ({ term: `term-${at % 8}` })),
		});
		assert.deepEqual([sandbox.requests.length - before, sandbox.peakOpen], [8, 2]);
	});

	test('Retry On Fail repeats no write whose outcome is unknown', async () => {
		const { api, sandbox } = stage;
		const create = {
			...ours('Create', 'yaraify.identifier.create'),
			retryOnFail: true,
			waitBetweenTries: 10,
		};
		await api.activate(chain('Retried', webhook('retried'), create));
		sandbox.alwaysAnswer(html(504), 'generate_identifier');
		assert.equal((await api.post('/webhook/retried', {})).status, 500);
		assert.equal(sandbox.queries.filter((query) => query === 'generate_identifier').length, 1);
	});

	test('a hint reaches the editor', async () => {
		const { api } = stage;
		const lookUp = ours('Look Up', 'abuseCh.indicator.lookUp', {
			...THREATFOX_ALONE,
			source: 'field',
			fieldName: 'host',
			options: { outputField: 'intel' },
		});
		const id = await api.activate(chain('Batch', webhook('batch'), rows, lookUp));
		await api.post('/webhook/batch', {
			rows: [{ host: 'c2.example' }, { host: 'a.example b.example' }],
		});
		const [{ data }] = await api.ended(id);
		assert.match(data.resultData.runData['Look Up'][0].hints![0].message, /One Result per Item/);
	});

	test('a file is uploaded from binary storage byte for byte, and not shared', async () => {
		const { api, sandbox, queue } = stage;
		const scan = ours('Scan', 'yaraify.file.scan', { binaryPropertyName: '*', wait: false });
		const id = await api.activate(chain('Upload', webhook('upload'), scan));
		const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
		await api.post('/webhook/upload', formOf({ b: [everyByte, 'logo.bin'] }));
		assert.match(
			itemsAt(await api.ended(id), 'Webhook')[0].binary!.b.id!,
			queue ? /^database/ : /^filesystem/,
		);
		const upload = sandbox.requests.find(({ parts }) => parts[1]?.fileName === 'logo.bin');
		assert.deepEqual([upload?.parts[1].content, upload?.body.share_file], [everyByte, 0]);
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

	for (const [operation, parameter] of [
		['threatFox.ioc.search', 'searchTerm'],
		['abuseCh.indicator.lookUp', 'value'],
	])
		test(`stopping an execution of ${operation} closes its requests`, async () => {
			const { api, sandbox } = stage;
			const term = `stalled-${parameter.toLowerCase()}.example`;
			const node = ours('Node', operation, { [parameter]: term });
			const id = await api.activate(chain('Stalled', webhook(term, 'onReceived'), node));
			let closed = false;
			sandbox.failNext('search_ioc', (response) =>
				stall(response.on('close', () => (closed = true))),
			);
			await api.post(`/webhook/${term}`, {});
			const searches = () => sandbox.bodies.filter((body) => body.search_term === term).length;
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
		const before = sandbox.requests.length;
		await api.post('/webhook/by-hand', {});
		const gets = sandbox.requests.slice(before).filter(({ method }) => method === 'GET');
		assert.deepEqual(
			gets.map(({ service, headers }) => [service, headers['auth-key']]),
			[['threatfox', sandbox.credential.authKey]],
		);
	});
}
