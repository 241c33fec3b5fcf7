import assert from 'node:assert/strict';
import { test } from 'node:test';

import { lockedZipOf } from '../../shared/files/inputs';
import {
	attachedMail,
	attachment,
	htmlPart,
	mail,
	multipart,
	WRAPPERS,
} from '../../shared/indicators/mails';
import { HAS_DOVECOT, startMailbox } from '../../support/host/dovecot';
import type { Execution } from '../../support/host/restApi';
import { SAMPLE, SAMPLE_SHA256 } from '../../support/sandbox/records';
import { html } from '../../support/sandbox/replies';
import type { Sandbox } from '../../support/sandbox/server';
import { formOf, itemsAt, valuesAt, type Stage } from '../stage';
import {
	assertFailed,
	assertFailurePage,
	assertRefused,
	Playbook,
	resultOf,
	UNREADABLE,
} from './playbook';

const eml = (link: string, ...files: string[]) =>
	mail(multipart([htmlPart(`<a href="${link}">Open</a>`, 'base64'), ...files]));

const LISTED = eml(WRAPPERS.proofpointV3('https://c2.example/a'));
const RELATED = eml('https://files.example/another');
const UNKNOWN = eml('https://unknown.example/');
const BROKEN = eml('https://broken.example/');
const lockedZip = async () => attachment('a.zip', await lockedZipOf('a.exe', SAMPLE, 'unknown'));

function breakOneSearch(sandbox: Sandbox) {
	sandbox.fault = ({ body }) => (body.search_term === 'broken.example' ? html() : undefined);
}

const placeholdersReached = (execution: Execution) =>
	Object.keys(execution.data.resultData.runData)
		.filter((name) => name.startsWith('Placeholder: ') && itemsAt([execution], name).length > 0)
		.map((name) => name.replace('Placeholder: ', ''));

export function mails(stage: Stage) {
	test('triage-phishing-mail', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'triage-phishing-mail');
		breakOneSearch(playbook.sandbox);
		const withSample = eml('https://broken.example/', attachment('invoice.doc', SAMPLE));
		const { listed, complete } = resultOf(await playbook.post(withSample));
		assert.deepEqual(
			[listed.map(({ indicator }) => indicator), complete],
			[[SAMPLE_SHA256], false],
		);
		const form = formOf({ upload: [LISTED, 'reported.eml'] });
		assert.equal(resultOf(await playbook.post(form)).verdict, 'listed');
		assert.equal(resultOf(await playbook.post(UNKNOWN)).verdict, 'not_listed');

		assertRefused(await playbook.post(BROKEN), 502, UNREADABLE);
		assertRefused(await playbook.post(formOf({ mail: 'no file' })), 400, /finds no file/);
		assertRefused(await playbook.post(Buffer.alloc(0)), 400, /empty/);
		assert.ok(playbook.sandbox.requests.every(({ parts }) => parts.length === 0));
	});

	test('triage-from-form', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'triage-from-form');
		breakOneSearch(playbook.sandbox);
		const locked = eml('https://unknown.example/', await lockedZip());
		for (const [content, words, reached] of [
			[LISTED, /Listed by abuse\.ch.*c2\[\.\]example/s, ['Ask a Person']],
			[RELATED, /Not listed, but related/, ['Ask a Person']],
			[locked, /Not fully checked.*a\S+zip.*encrypted/s, ['Ask a Person']],
			[UNKNOWN, /Not listed, which does not rule out/, []],
		] as const) {
			const { page, execution } = await playbook.submit([content, 'reported.eml']);
			assert.match(page, words);
			assert.deepEqual([execution.status, placeholdersReached(execution)], ['success', reached]);
		}
		const failed = await playbook.submit([BROKEN, 'reported.eml']);
		assertFailurePage(failed, UNREADABLE);
		assert.deepEqual(placeholdersReached(failed.execution), ['Ask a Person']);
		// The form's script leaves an empty file out.
		assertFailurePage(await playbook.submit(), /finds no file/);
	});

	test('triage-from-mailbox', { skip: !HAS_DOVECOT && 'needs Dovecot' }, async (context) => {
		const mailbox = await startMailbox();
		const credentials = await stage.api.addCredential('imap', 'Mailbox', mailbox.credential);
		const playbook = await Playbook.publish(stage, context, 'triage-from-mailbox', {
			'Reported Mail': { credentials },
		}).finally(() => context.after(mailbox.stop));
		breakOneSearch(playbook.sandbox);
		const reports = {
			failed: BROKEN,
			forwarded: eml('https://unknown.example/', attachedMail(LISTED, 'phish.eml')),
			listedAndLocked: eml('https://c2.example/', await lockedZip()),
			locked: eml('https://unknown.example/', await lockedZip()),
			related: RELATED,
			unknown: UNKNOWN,
		};
		await mailbox.opened();
		for (const [subject, content] of Object.entries(reports))
			mailbox.deliver(Buffer.from(String(content).replace(/(?<=^Subject: ).*/m, subject)));

		// n8n may take the mails in one execution or in several.
		const executions: Execution[] = [];
		while (itemsAt(executions, 'Reported Mail').length < Object.keys(reports).length)
			executions.push(await playbook.execution());
		const subjectsAt = (name: string) =>
			valuesAt(executions, `Placeholder: ${name}`, 'subject').sort();
		assert.deepEqual(['Contain', 'Ask a Person', 'Thank the Reporter'].map(subjectsAt), [
			['forwarded', 'listedAndLocked'],
			['failed', 'locked', 'related'],
			['unknown'],
		]);
		assertFailed(
			executions.find(({ status }) => status !== 'success')!,
			UNREADABLE,
		);
	});

	test('scan-from-form', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'scan-from-form');
		const { sandbox } = playbook;
		const { page } = await playbook.submit([`${SAMPLE} by form`, 'a.exe']);
		assert.match(page, /YARA win_paperkite; 1 non-public YARA rule; ClamAV Win\.Trojan\.PaperKite/);
		assert.doesNotMatch(page, /win_paperkite_private/);

		sandbox.yaraify.scan('harmless').readyAt = Date.parse('2026-03-08');
		const again = await playbook.submit(['harmless', 'a.exe']);
		assert.match(again.page, /Nothing matched in the scan of (?!2026-03-08)/);

		assertFailurePage(await playbook.submit(), /binary field that the item does not have/);
		sandbox.alwaysAnswer(html());
		const failed = await playbook.submit(['another', 'a.exe']);
		assertFailurePage(failed, UNREADABLE);
		assert.doesNotMatch(failed.page, /empty/);
	});
}
