import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';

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
	assertAdvicePage,
	assertOutagePage,
	assertRefused,
	failing,
	placeholdersReached,
	Playbook,
	REFUSED,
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

const filesAt = (execution: Execution, placeholder: string) =>
	itemsAt([execution], `Placeholder: ${placeholder}`).map(({ binary }) => binary?.File.fileName);

export function mails(stage: Stage) {
	test('enrich-alert reads a mail', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'enrich-alert');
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
		assert.equal(resultOf(await playbook.post(Buffer.alloc(0))).verdict, 'no_indicators');
		assert.ok(playbook.sandbox.requests.every(({ parts }) => parts.length === 0));
	});

	test('triage-from-form', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'triage-from-form');
		breakOneSearch(playbook.sandbox);
		const locked = eml('https://unknown.example/', await lockedZip());
		for (const [content, words, reached] of [
			[LISTED, /<h2><strong>⛔ Listed by abuse\.ch.*c2\[\.\]example/s, ['Ask a Person']],
			[RELATED, /<h2><b>⚠ Not listed, but related/, ['Ask a Person']],
			[locked, /Not fully checked.*a\S+zip.*encrypted/s, ['Ask a Person']],
			[UNKNOWN, /<h2><span>Not listed, which does not rule/, ['Run Your Other Checks']],
		] as const) {
			const { page, execution } = await playbook.submit([content, 'reported.eml']);
			assert.match(page, words);
			assert.deepEqual([execution.status, placeholdersReached(execution)], ['success', reached]);
			assert.deepEqual(filesAt(execution, reached[0]), ['reported.eml']);
		}
		const failed = await playbook.submit([BROKEN, 'reported.eml']);
		assertOutagePage(failed);
		assert.deepEqual(filesAt(failed.execution, 'Ask a Person'), ['reported.eml']);
		// The form's script leaves an empty file out.
		assertAdvicePage(await playbook.submit(), /The file is empty/);
	});

	test('triage-from-form shows the verdict though the ticket fails', async (context) => {
		const entries = failing('Ask a Person');
		const playbook = await Playbook.publish(stage, context, 'triage-from-form', entries);
		const { page, execution } = await playbook.submit([LISTED, 'reported.eml']);
		assert.match(page, /Listed by abuse/);
		assertFailed(execution, REFUSED);
	});

	async function publishMailbox(context: TestContext, entries = {}) {
		const mailbox = await startMailbox();
		const credentials = await stage.api.addCredential('imap', 'Mailbox', mailbox.credential);
		const playbook = await Playbook.publish(stage, context, 'triage-from-mailbox', {
			'Reported Mail': { credentials },
			...entries,
		}).finally(() => context.after(mailbox.stop));
		await mailbox.opened();
		return { playbook, mailbox };
	}

	test('triage-from-mailbox', { skip: !HAS_DOVECOT && 'needs Dovecot' }, async (context) => {
		const { playbook, mailbox } = await publishMailbox(context);
		// n8n takes 15 seconds to notice a mail, so the two share that wait.
		const refusing = await publishMailbox(context, failing('Quarantine the Mail'));
		refusing.mailbox.deliver(LISTED);
		breakOneSearch(playbook.sandbox);
		const reports = {
			failed: BROKEN,
			forwarded: eml('https://unknown.example/', attachedMail(LISTED, 'phish.eml')),
			listedAndLocked: eml('https://c2.example/', await lockedZip()),
			locked: eml('https://unknown.example/', await lockedZip()),
			related: RELATED,
			unknown: UNKNOWN,
		};
		for (const [subject, content] of Object.entries(reports))
			mailbox.deliver(Buffer.from(String(content).replace(/(?<=^Subject: ).*/m, subject)));

		// n8n may take the mails in one execution or in several.
		const executions: Execution[] = [];
		while (itemsAt(executions, 'Reported Mail').length < Object.keys(reports).length)
			executions.push(await playbook.execution());
		const subjectsAt = (name: string) =>
			valuesAt(executions, `Placeholder: ${name}`, 'subject').sort();
		assert.deepEqual(
			['Quarantine the Mail', 'Ask a Person', 'Run Your Other Checks'].map(subjectsAt),
			[['forwarded', 'listedAndLocked'], ['failed', 'locked', 'related'], ['unknown']],
		);
		assertFailed(
			executions.find(({ status }) => status !== 'success')!,
			UNREADABLE,
		);
		assertFailed(await refusing.playbook.execution(), REFUSED);
	});

	test('scan-from-form sends nothing of the file', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'scan-from-form');
		const { page } = await playbook.submit([SAMPLE, 'a.exe']);
		assert.match(page, /⚠ Matched.*win_paperkite/s);
		assert.match((await playbook.submit(['harmless', 'a.exe'])).page, /<span>Nothing matched/);
		assertAdvicePage(await playbook.submit(), /The file is empty/);
		assert.deepEqual(
			playbook.sandbox.requests.map(({ service }) => service),
			['rules'],
		);
	});

	test('scan-from-form without the rules', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'scan-from-form');
		playbook.sandbox.alwaysAnswer(html());
		assertOutagePage(await playbook.submit([SAMPLE, 'a.exe']));
	});
}
