import { storedFile } from '../support/engine/engine';
import { engine, pluck } from '../support/engine/testBed';

const ALERT = JSON.stringify({ dest_ip: '192.0.2.1', dest_port: 443, note: 'probe.example' });
const REQUEST = { webhookUrl: 'https://n8n.example/webhook/a', executionMode: 'production' };

async function extracted(json: object, content: string, fileName?: string) {
	const item = { json: { ...json }, binary: { data: await storedFile(content, fileName) } };
	const parameters = { source: 'item', options: { skipFields: 'note' } };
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
	['a mail', REQUEST, `Subject: Alert\nDate: today\n\n${ALERT}`, undefined],
	['an upload', REQUEST, ALERT, 'alert.json'],
	["another node's file", {}, ALERT, undefined],
])('%s stays a file, with its hash', async (_, json, content, fileName) => {
	const types = pluck(await extracted(json, content, fileName), 'type');
	expect(types?.sort()).toEqual(['domain', 'ip:port', 'sha256']);
});

test.each([
	['text', 'dst=192.0.2.1 dpt=443 note=probe.example', { 'dst=192.0.2.1 dpt': '443' }],
	['JSON lines', `{"rule":{"query":"c2.example"}}\n${ALERT}`, undefined],
	['a form', 'dst=192.0.2.1&dpt=443', { dst: '192.0.2.1', dpt: '443' }],
])('a raw body that is %s is an alert, and has no hash', async (_, raw, body) => {
	expect(pluck(await extracted({ ...REQUEST, body }, raw), 'indicator')).toEqual(['192.0.2.1:443']);
});

test("a request's query and token claims are not read", async () => {
	const query = { code: 'ef'.repeat(16), from: 'siem.corp.example' };
	const json = { ...REQUEST, query, jwtPayload: { sub: 'ann@corp.example' } };
	expect(pluck(await extracted(json, ALERT), 'indicator')).toEqual(['192.0.2.1:443']);
});
