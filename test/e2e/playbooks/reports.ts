import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';

import { startSmtp } from '../../support/host/smtp';
import { DAY, SAMPLE_SHA256, stamp } from '../../support/sandbox/records';
import { html } from '../../support/sandbox/replies';
import type { Stage } from '../stage';
import { assertFailed, assertFailurePage, Playbook, UNREADABLE } from './playbook';

export function reports(stage: Stage) {
	test('investigate-from-form', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'investigate-from-form');
		const { page, execution } = await playbook.submit(` ${SAMPLE_SHA256.toUpperCase()} `);
		assert.match(page, /PaperKite.*shared\[\.\]example\/u\/Drop/is);
		assert.equal(execution.status, 'success');

		const mistyped = await playbook.submit('<b>nothing');
		assertFailurePage(mistyped, /not an indicator/);
		assert.match(mistyped.page, /&lt;b&gt;nothing/);
		playbook.sandbox.alwaysAnswer(html());
		assertFailurePage(await playbook.submit('c2[.]example'), UNREADABLE);
	});

	async function publishDigest(context: TestContext) {
		const smtp = await startSmtp();
		context.after(smtp.stop);
		const credentials = await stage.api.addCredential('smtp', 'Mail', smtp.credential);
		const playbook = await Playbook.publish(stage, context, 'weekly-digest', {
			'Send the Digest': { credentials },
		});
		// Quoted-printable breaks lines anywhere.
		return { playbook, mails: () => smtp.mails.map((mail) => mail.replaceAll('=\r\n', '')) };
	}

	test('weekly-digest', async (context) => {
		const { playbook, mails } = await publishDigest(context);
		for (const days of [2, 3, 10]) {
			const first_seen = stamp(Date.now() - days * DAY);
			playbook.sandbox.threatFox.add(`day-${days}.example`, { first_seen });
		}
		assert.equal((await playbook.runNow()).status, 'success');
		assert.equal(mails().length, 1);
		assert.match(mails()[0], /^Subject: Your weekly abuse\.ch digest/m);
		assert.match(mails()[0], /text\/plain.*PaperKite.*text\/html.*<table.*PaperKite/s);
	});

	test('weekly-digest mails the cause of a failure', async (context) => {
		const { playbook, mails } = await publishDigest(context);
		playbook.sandbox.alwaysAnswer(html(), 'full.json.zip');
		assertFailed(await playbook.runNow(), UNREADABLE);
		assert.match(mails()[0], /^Subject: No abuse\.ch digest this week/m);
		assert.match(mails()[0], UNREADABLE);
	});
}
