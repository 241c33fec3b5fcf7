import { lockedZipOf } from '../shared/files/inputs';
import { attachment, htmlPart, mail, multipart, textPart } from '../shared/indicators/mails';
import { storedFile } from '../support/engine/engine';
import { engine, sandbox } from '../support/engine/testBed';
import { pdfOf, zipOf } from '../support/fixtures/documents';
import { msgOf } from '../support/fixtures/outlook';

const LOOK_UP = 'abuseCh.indicator.lookUp';
const LISTED = 'https://c2.example/a';
const pdf = pdfOf({ link: LISTED });
const phish = msgOf({ from: 'a@mail.example', files: { 'invoice.pdf': pdf } });

async function lookUp(parameters: object, files: Record<string, Buffer | string>, type = LOOK_UP) {
	const binary = {};
	for (const [at, [name, content]] of Object.entries(files).entries())
		Object.assign(binary, { [at === 0 ? 'data' : `file${at}`]: await storedFile(content, name) });
	const items = [{ json: { textPlain: 'Is this real?' }, binary }];
	return (await engine.json(type, parameters, { items }))[0];
}

const listedIn = (path: string) => ({
	verdict: 'listed',
	listed: [{ indicator: LISTED, found_in: [path] }],
});

test('a link in a PDF in a .msg in a zip is listed with its path, and nothing is uploaded', async () => {
	expect(
		await lookUp({ source: 'file' }, { 'report.zip': zipOf({ 'phish.msg': phish }) }),
	).toMatchObject({ ...listedIn('report.zip > phish.msg > invoice.pdf'), complete: true });
	expect(sandbox.requests.flatMap(({ parts }) => parts)).toEqual([]);
});

test('after a mail node, Whole Item opens the forwarded mail', async () => {
	const forwarded = mail(htmlPart(`<a href="${LISTED}">Pay</a>`, 'base64'));
	expect(await lookUp({ source: 'item' }, { attachment_0: forwarded })).toMatchObject(
		listedIn('attachment_0 > html'),
	);
});

test('a zip with an unknown password is incomplete, and a hit beside it stands', async () => {
	const locked = { 'a.zip': await lockedZipOf('b.pdf', pdf, 'unknown') };
	const unchecked = [{ name: 'a.zip > b.pdf', reason: 'encrypted' }];
	expect(await lookUp({ source: 'file' }, locked)).toMatchObject({
		verdict: 'incomplete',
		unchecked,
	});
	expect(await lookUp({ source: 'file' }, { ...locked, 'c.pdf': pdf })).toMatchObject({
		...listedIn('c.pdf'),
		complete: false,
		unchecked,
	});
});

test('an empty file alone is an error, and beside another it costs nothing', async () => {
	await expect(lookUp({ source: 'file' }, { 'a.eml': '' })).rejects.toThrow('names an empty file');
	expect(await lookUp({ source: 'file' }, { 'a.eml': '', 'b.pdf': pdf })).toMatchObject({
		...listedIn('b.pdf'),
		complete: true,
	});
});

test('an address and its port in a file are one indicator', async () => {
	const alert = JSON.stringify({ dest_ip: '192.0.2.1', dest_port: 80 });
	expect(await lookUp({ source: 'file' }, { 'alert.json': alert })).toMatchObject({
		related: [{ indicator: '192.0.2.1:80', reason: 'other_port' }],
	});
});

test.each(['text', 'item'])('Source %s opens the attachments of a pasted mail', async (source) => {
	const attachments = [attachment('a.pdf', pdf), attachment('b.rar', 'Rar!\x1A\x07\0')];
	const text = String(mail(multipart([textPart('Hi'), ...attachments])));
	expect(
		await engine.json(LOOK_UP, { source, text }, { items: [{ json: { raw: text } }] }),
	).toMatchObject([{ ...listedIn('a.pdf'), unchecked: [{ name: 'b.rar', reason: 'damaged' }] }]);
});
