import assert from 'node:assert/strict';
import { test } from 'node:test';

import { lockedZipOf } from '../shared/files/inputs';
import { attachment, mail, multipart, textPart } from '../shared/indicators/mails';
import { packed, written } from '../support/fixtures/archives';
import { pdfOf, zipOf } from '../support/fixtures/documents';
import { msgOf } from '../support/fixtures/outlook';
import type { RestApi } from '../support/host/restApi';
import { chain, ours, webhook } from '../support/host/workflows';
import { formOf, type Stage } from './stage';

const LISTED = 'https://c2.example/invoice';
/** It is listed through its host. */
const IN_QR_CODE = 'https://c2.example/scan';

interface Summary {
	verdict: string;
	unchecked: object[];
	listed: Array<{ indicator: string; found_in: string[] }>;
}

/** The reading process starts from the installed package, and finds its libraries there. */
export async function checkReportedFiles(api: RestApi) {
	const lookUp = ours('Look Up', 'abuseCh.indicator.lookUp', { source: 'file' });
	await api.activate(chain('Reported files', webhook('reported-files'), lookUp));
	const report = async (content: Buffer, name = 'report.zip') => {
		const form = formOf({ upload: [content, name] });
		return (await (await api.post('/webhook/reported-files', form)).json()) as Summary;
	};

	const phish = msgOf({ subject: 'Overdue', files: { 'invoice.pdf': pdfOf({ link: LISTED }) } });
	const { verdict, unchecked, listed } = await report(zipOf({ 'phish.msg': phish }));
	assert.deepEqual([verdict, unchecked], ['listed', []]);
	assert.deepEqual(listed.find(({ indicator }) => indicator === LISTED)?.found_in, [
		'report.zip > phish.msg > invoice.pdf',
	]);

	const archive = await packed(
		'a.7z',
		{ 'invoice.pdf': written('scan-c2.pdf') },
		'-pInv-2026',
		'-mhe',
	);
	const body = multipart([
		textPart('The password is Inv-2026.'),
		attachment('invoice.7z', archive),
	]);
	const scanned = await report(mail(body), 'phish.eml');
	assert.deepEqual([scanned.verdict, scanned.unchecked], ['listed', []]);
	assert.deepEqual(scanned.listed.find(({ indicator }) => indicator === IN_QR_CODE)?.found_in, [
		'phish.eml > invoice.7z > invoice.pdf > QR code',
	]);

	const locked = await report(await lockedZipOf('phish.msg', phish, 'unknown'));
	assert.deepEqual(
		[locked.verdict, locked.unchecked],
		['incomplete', [{ name: 'report.zip > phish.msg', reason: 'encrypted' }]],
	);
}

export function files(stage: Stage) {
	test('a link in a .msg, and a QR code in a 7z whose password the mail gives, are listed', () =>
		checkReportedFiles(stage.api));
}
