import assert from 'node:assert/strict';
import { test } from 'node:test';

import { chain, ours, webhook, type WorkflowNode } from '../support/host/workflows';
import { startModel } from './model';
import type { Stage } from './stage';

const FROM_MODEL = "={{ $fromAI('value', 'What to look for', 'string') }}";

export function aiTool(stage: Stage) {
	async function agentWith(tool: WorkflowNode, typeVersion: number) {
		const { api } = stage;
		const path = `agent-${tool.name}-${typeVersion}`;
		const parameters = { promptType: 'define', text: '={{ $json.body.question }}' };
		const workflow = chain(path, webhook(path), {
			name: 'Agent',
			type: '@n8n/n8n-nodes-langchain.agent',
			typeVersion,
			parameters,
		});
		const credentials = await api.addCredential('openAiApi', path, {
			apiKey: 'none',
			url: await startModel(),
		});
		const model = {
			name: 'Model',
			type: '@n8n/n8n-nodes-langchain.lmChatOpenAi',
			typeVersion: 1,
			parameters: {},
			credentials,
		};
		for (const [node, type] of [
			[model, 'ai_languageModel'],
			[tool, 'ai_tool'],
		] as const) {
			workflow.nodes.push({ ...node, position: [0, 200] });
			Object.assign(workflow.connections, {
				[node.name]: { [type]: [[{ node: 'Agent', type, index: 0 }]] },
			});
		}
		await api.activate(workflow);
		return async (question: string) => {
			const { output } = (await (await api.post(`/webhook/${path}`, { question })).json()) as {
				output: string;
			};
			return JSON.parse(output) as Array<{ verdict: string; caveat: string; sources: string[] }>;
		};
	}

	// Version 2 of the agent calls a tool itself; version 3 has the engine run it.
	for (const version of [2.2, 3]) {
		test(`the abuse.ch node gives agent version ${version} the caveat and the sources`, async () => {
			const tool = ours('Verdict', 'abuseChTool.indicator.lookUp', { value: FROM_MODEL });
			const answer = await (await agentWith(tool, version))('hxxps://shared[.]example/u/Drop.exe');
			const [{ verdict, sources, caveat }] = answer;
			assert.deepEqual([verdict, sources], ['listed', ['threatfox', 'urlhaus']]);
			assert.match(caveat, /"not_listed" does not mean safe/);
			assert.ok(JSON.stringify(answer).length < 8000);
		});

		test(`Look Up works as a tool of agent version ${version}, a miss included`, async () => {
			const lookUp = await agentWith(
				ours('LookUp', 'abuseChTool.indicator.lookUp', {
					value: FROM_MODEL,
					summarize: false,
					branch: true,
				}),
				version,
			);
			assert.deepEqual(
				(await lookUp('c2[.]example, unknown.example')).map(({ verdict }) => verdict),
				['listed', 'not_listed'],
			);
			const search = await agentWith(
				ours('Search', 'threatFoxTool.ioc.search', { searchTerm: FROM_MODEL }),
				version,
			);
			const [{ caveat, ...miss }] = await search('nothing');
			assert.deepEqual(miss, { found: false });
			assert.match(caveat, /does not mean safe/);
		});
	}
}
