import '../support/loopbackOnly';

import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';

import { N8n } from '../support/host/n8n';
import { AUTH_KEY, CATALOG_TOKEN } from '../support/sandbox/records';
import { Sandbox } from '../support/sandbox/server';
import { actions } from './actions';
import { aiTool } from './aiTool';
import { blocklist } from './blocklist';
import { containment } from './containment';
import { editorCalls } from './editorCalls';
import { files } from './files';
import { hunt } from './hunt';
import { playbooks } from './playbooks';
import { savedWorkflows } from './savedWorkflows';
import type { Stage } from './stage';
import { triggers } from './triggers';
import { yara } from './yara';

const stage = { n8n: new N8n(), queue: process.argv.includes('--queue') } as Stage;

describe(`in real n8n${stage.queue ? ', in queue mode' : ''}`, () => {
	before(async () => {
		stage.sandbox = await Sandbox.start();
		await stage.n8n.start({ queue: stage.queue });
		stage.api = stage.n8n.api;
		await stage.api.useCredential({ ...stage.sandbox.credential, catalogToken: CATALOG_TOKEN });
	});
	afterEach(() => stage.sandbox.failNext());
	after(() => Promise.all([stage.n8n.stop(), stage.sandbox.stop()]));

	for (const register of [
		editorCalls,
		playbooks,
		actions,
		files,
		hunt,
		yara,
		containment,
		aiTool,
		blocklist,
		savedWorkflows,
		triggers,
	])
		register(stage);

	if (stage.queue) {
		test('both workers ran executions', () => {
			for (const { output } of stage.n8n.workers) assert.match(output, /Worker finished execution/);
		});
	}

	test("no secret is in n8n's log or in any execution", async () => {
		const workflows = await stage.api.call<Array<{ id: string }>>('GET', '/workflows');
		const executions = await Promise.all(workflows.map(({ id }) => stage.api.executions(id)));
		assert.ok(executions.flat().length > 10);
		const everything = stage.n8n.log + JSON.stringify(executions);
		assert.ok(!everything.includes(AUTH_KEY) && !everything.includes(CATALOG_TOKEN));
	});
});
