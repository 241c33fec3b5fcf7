import assert from 'node:assert/strict';
import { test } from 'node:test';

import { IS_N8N_1 } from '../support/host/cache';
import { uuidOf } from '../support/sandbox/records';
import { bytes, html, rateLimited, says, type Reply } from '../support/sandbox/replies';
import type { Stage } from './stage';

export function editorCalls(stage: Stage) {
	test('the credential test passes and fails rightly', async () => {
		const { api, sandbox } = stage;
		const { id } = (await api.addCredential('abuseChApi', 'Tested', sandbox.credential)).abuseChApi;
		const answerTo = async (changes: object, reply?: Reply) => {
			sandbox.failNext('types', ...(reply ? [reply] : []));
			const credentials = {
				id,
				name: 'Tested',
				type: 'abuseChApi',
				data: { ...sandbox.credential, ...changes },
			};
			return await api.call<{ status: string; message: string }>('POST', '/credentials/test', {
				credentials,
			});
		};
		const statusWith = async (changes: object, reply?: Reply) =>
			(await answerTo(changes, reply)).status;
		const redirect = bytes('', 307, { Location: `${sandbox.credential.iocBaseUrl}/api/v1/` });
		assert.match((await answerTo({ authKey: 'wrong' })).message, /Auth-Key is wrong or missing/);
		assert.match((await answerTo({}, rateLimited)).message, /too many requests\. Wait/);
		assert.match((await answerTo({}, html(403))).message, /such as a proxy/);
		// n8n 1.x shows the rules only an answer's body.
		assert.match((await answerTo({}, redirect)).message, IS_N8N_1 ? /Base URL/ : /is a redirect/);
		assert.equal(await statusWith({}), 'OK');
		assert.equal(
			await statusWith({ iocBaseUrl: `${sandbox.credential.iocBaseUrl}/api/v1/` }),
			'OK',
		);
		assert.equal(await statusWith({ authKey: 'wrong' }), 'Error');
		const refusals = [
			'unknown_auth_key',
			'no_api_key',
			'user_blacklisted',
			'ratelimited',
			'unknown_operation',
			'never_heard_of',
		].map((status) => says(status, 'Some words'));
		for (const reply of [...refusals, rateLimited, html(), html(502), redirect])
			assert.equal(await statusWith({}, reply), 'Error');
	});

	test('dropdowns load', async () => {
		const load = async (
			kind: string,
			type: string,
			methodName: string,
			currentNodeParameters: object,
			filter?: string,
			credentials: object = stage.api.credential,
		) => {
			const nodeTypeAndVersion = { name: `n8n-nodes-abusech.${type}`, version: 1 };
			const request = {
				nodeTypeAndVersion,
				path: 'parameters.any',
				methodName,
				currentNodeParameters,
				filter,
				credentials,
			};
			type Choices = Array<{ value: string }>;
			const answer = await stage.api.call<Choices | { results: Choices }>(
				'POST',
				`/dynamic-node-parameters/${kind}`,
				request,
			);
			return ('results' in answer ? answer.results : answer).map(({ value }) => value);
		};
		const submit = { resource: 'ioc', operation: 'submit', threatType: 'cc_skimming' };
		assert.equal((await load('options', 'threatFox', 'getThreatTypes', submit)).length, 4);
		assert.deepEqual(await load('options', 'threatFox', 'getIocTypes', submit), ['auto', 'domain']);
		// As when the node has just been added, and has no credential yet.
		assert.equal((await load('options', 'threatFox', 'getThreatTypes', submit, '', {})).length, 4);
		assert.ok((await load('options', 'threatFox', 'getIocTypes', submit, '', {})).includes('url'));
		assert.deepEqual(
			await load('resource-locator-results', 'threatFox', 'searchMalware', submit, 'moth'),
			['elf.tinmoth'],
		);
		assert.deepEqual(
			await load('resource-locator-results', 'threatFox', 'searchTags', submit, 'kite'),
			['Paper Kite'],
		);
		assert.deepEqual(await load('resource-locator-results', 'yaraify', 'searchOwnRules', {}), [
			uuidOf(1),
		]);
	});
}
