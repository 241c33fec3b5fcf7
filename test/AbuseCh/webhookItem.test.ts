import { storedFile } from '../support/engine/engine';
import { engine, pluck } from '../support/engine/testBed';

const ALERT = JSON.stringify({ dest_ip: '192.0.2.1', dest_port: 443, sensor: 'probe.example' });
const REQUEST = { webhookUrl: 'https://n8n.example/webhook/a', executionMode: 'production' };

async function extracted(json: object, content: string, fileName?: string) {
	const item = { json: { ...json }, binary: { data: await storedFile(content, fileName) } };
	const parameters = { source: 'item', options: { skipFields: 'sensor' } };
	return await engine.json('abuseCh.indicator.extract', parameters, { items: [item] });
}

test.each([
	['parsed', JSON.parse(ALERT), ALERT],
	['taken for a form', { [ALERT]: '' }, ALERT],
	['left unread', undefined, `\uFEFF${ALERT}`],
])("a webhook's raw JSON that n8n has %s is read once, as fields", async (_, body, raw) => {
	expect(await extracted({ ...REQUEST, body }, raw)).toMatchObject([
		{ indicator: '192.0.2.1:443', found_in: ['body.dest_ip'] },
	]);
});

test.each([
	['JSON lines', REQUEST, `{}\n${ALERT}`, undefined],
	['an upload', REQUEST, ALERT, 'alert.json'],
	["another node's file", {}, ALERT, undefined],
])('%s stays a file, with its hash', async (_, json, content, fileName) => {
	const types = pluck(await extracted(json, content, fileName), 'type');
	expect(types?.sort()).toEqual(['domain', 'ip:port', 'sha256']);
});
