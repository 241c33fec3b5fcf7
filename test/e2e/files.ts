import assert from 'node:assert/strict';
import { test } from 'node:test';

import { lockedZipOf } from '../shared/files/inputs';
import { pdfOf, zipOf } from '../support/fixtures/documents';
import { msgOf } from '../support/fixtures/outlook';
import type { RestApi } from '../support/host/restApi';
import { chain, ours, webhook } from '../support/host/workflows';
import { formOf, type Stage } from './stage';

const LISTED = 'https://c2.example/invoice';

interface Summary {
	verdict: string;
	unchecked: object[];
	listed: Array<{ indicator: string; found_in: string[] }>;
}

/** The reading process starts from the installed package, and finds its libraries there. */
export async function checkReportedFiles(api: RestApi) {
	const lookUp = ours('Look Up', 'abuseCh.indicator.lookUp', { source: 'file' });
	await api.activate(chain('Reported files', webhook('reported-files'), lookUp));
	const report = async (content: Buffer) => {
		const form = formOf({ upload: [content, 'report.zip'] });
		return (await (await api.post('/webhook/reported-files', form)).json()) as Summary;
	};

	const phish = msgOf({ subject: 'Overdue', files: { 'invoice.pdf': pdfOf({ link: LISTED }) } });
	const { verdict, unchecked, listed } = await report(zipOf({ 'phish.msg': phish }));
	assert.deepEqual([verdict, unchecked], ['listed', []]);
	assert.deepEqual(listed.find(({ indicator }) => indicator === LISTED)?.found_in, [
		'report.zip > phish.msg > invoice.pdf',
	]);

	const locked = await report(await lockedZipOf('phish.msg', phish, 'unknown'));
	assert.deepEqual(
		[locked.verdict, locked.unchecked],
		['incomplete', [{ name: 'report.zip > phish.msg', reason: 'encrypted' }]],
	);
}

export function files(stage: Stage) {
	test('a link in a PDF in a .msg in a zip is listed, and a locked zip is incomplete', () =>
		checkReportedFiles(stage.api));
}
