import type { IDataObject } from 'n8n-workflow';

import { CONTINUE, engine, sandbox } from '../../support/engine/testBed';
import { html } from '../../support/sandbox/replies';

const FROM_FORM = { formMode: 'production' };
const FROM_WEBHOOK = { webhookUrl: 'https://n8n.example/webhook/a' };
const binary = { File: { data: 'YQ==', mimeType: 'text/plain', fileName: 'a.txt' } };

async function errorItem(json: IDataObject, parameters: IDataObject) {
	const settings = { ...CONTINUE, items: [{ json, binary }] };
	const { resultData } = await engine.run('abuseCh.indicator.lookUp', parameters, settings);
	return resultData.runData.Node[0].data!.main[0]![0];
}

test.each([
	[{ value: 'nothing' }, 400, 'enter one address'],
	[{ source: 'file', binaryPropertyName: 'Other' }, 400, 'The file is empty, missing'],
	[{ value: 'a.example', options: { allowlist: '?' } }, 502, 'failed on our side'],
	[{ value: 'a.example' }, 502, 'failed on our side'],
])('%j is answered with %i, and at a form with "%s"', async (parameters, code, words) => {
	sandbox.alwaysAnswer(html());
	const detailsFor = async (json: IDataObject) => (await errorItem(json, parameters)).json.details;
	const plain = (await detailsFor({})) as IDataObject;
	expect(Object.keys(plain)).not.toContain('response_code');
	expect(await detailsFor(FROM_WEBHOOK)).toMatchObject({ response_code: code });
	expect(await detailsFor(FROM_FORM)).toMatchObject({
		response_code: code,
		html: expect.stringContaining(words),
	});
});

test('an error item keeps the files of its input', async () => {
	expect((await errorItem({}, { value: 'nothing' })).binary).toEqual(binary);
});
