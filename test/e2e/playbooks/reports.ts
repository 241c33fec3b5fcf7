import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';

import { startSmtp } from '../../support/host/smtp';
import { DAY, SAMPLE_SHA256, stamp } from '../../support/sandbox/records';
import { html } from '../../support/sandbox/replies';
import type { Stage } from '../stage';
import { assertAdvicePage, assertFailed, assertOutagePage, Playbook, UNREADABLE } from './playbook';

export function reports(stage: Stage) {
	test('investigate-from-form', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'investigate-from-form');
		const { page, execution } = await playbook.submit(` ${SAMPLE_SHA256.toUpperCase()} `);
		assert.match(page, /PaperKite.*shared\[\.\]example\/u\/Drop/is);
		assert.equal(execution.status, 'success');

		assertAdvicePage(await playbook.submit('nothing'), /enter one address, domain, URL/);
		playbook.sandbox.alwaysAnswer(html());
		assertOutagePage(await playbook.submit('c2[.]example'));
	});

	async function publishDigest(context: TestContext) {
		const smtp = await startSmtp();
		context.after(smtp.stop);
		const credentials = await stage.api.addCredential('smtp', 'Mail', smtp.credential);
		const playbook = await Playbook.publish(stage, context, 'weekly-digest', {
			'Send the Digest': { credentials },
			'Send the Failure': { credentials },
		});
		// Quoted-printable breaks lines anywhere.
		return { playbook, smtp, mails: () => smtp.mails.map((mail) => mail.replaceAll('=\r\n', '')) };
	}

	test('weekly-digest', async (context) => {
		const { playbook, smtp, mails } = await publishDigest(context);
		for (const days of [2, 3, 10]) {
			const first_seen = stamp(Date.now() - days * DAY);
			playbook.sandbox.threatFox.add(`day-${days}.example`, { first_seen });
		}
		assert.equal((await playbook.runNow()).status, 'success');
		assert.equal(mails().length, 1);
		assert.match(mails()[0], /^Subject: Your weekly abuse\.ch digest/m);
		assert.match(mails()[0], /text\/plain.*PaperKite.*text\/html.*<table.*PaperKite/s);

		smtp.stop();
		assert.equal((await playbook.runNow()).status, 'error');
	});

	test('weekly-digest mails the cause of a failure', async (context) => {
		const { playbook, mails } = await publishDigest(context);
		playbook.sandbox.alwaysAnswer(html(), 'full.json.zip');
		assertFailed(await playbook.runNow(), UNREADABLE);
		assert.match(mails()[0], /^Subject: No abuse\.ch digest this week/m);
		assert.match(mails()[0], UNREADABLE);
	});
}
