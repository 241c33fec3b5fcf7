import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface Chat {
	messages: Array<{ role: string; content: string }>;
	tools: Array<{ function: { name: string } }>;
}

/** Stands in for a language model: it passes the question to its tool, and answers with what came back. */
export async function startModel() {
	const server = createServer(async (request, response) => {
		const { messages, tools } = (await json(request)) as Chat;
		const last = messages.at(-1)!;
		const call = {
			id: 'call_1',
			type: 'function',
			function: {
				name: tools[0].function.name,
				arguments: JSON.stringify({ value: last.content }),
			},
		};
		const choice =
			last.role === 'tool'
				? { finish_reason: 'stop', message: { role: 'assistant', content: last.content } }
				: {
						finish_reason: 'tool_calls',
						message: { role: 'assistant', content: null, tool_calls: [call] },
					};
		const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
		response
			.setHeader('Content-Type', 'application/json')
			.end(JSON.stringify({ id: 'chat', choices: [{ index: 0, ...choice }], usage }));
	});
	await once(server.listen(0, '127.0.0.1').unref(), 'listening');
	return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}
