import { describe } from 'node:test';

import type { Stage } from '../stage';
import { alerts } from './alerts';
import { devices } from './devices';
import { lists } from './lists';
import { logs } from './logs';
import { mails } from './mails';
import { reports } from './reports';

/** The examples that a request, a mail or a schedule starts. Those that poll are in triggers.ts. */
export function playbooks(stage: Stage) {
	describe('playbooks', () => {
		for (const register of [alerts, mails, logs, lists, devices, reports]) register(stage);
	});
}
