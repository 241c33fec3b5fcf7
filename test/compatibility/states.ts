import type { Engine } from '../support/engine/engine';
import type { Sandbox } from '../support/sandbox/server';

export const TRIGGERS: Record<string, object> = {
	newIoc: { event: 'newIoc' },
	taskProcessed: { event: 'taskProcessed', identifier: 'mine' },
	newFalsePositive: { event: 'newFalsePositive' },
	newFileMatch: { event: 'newFileMatch', searchTerm: 'win_paperkite' },
	newRule: { event: 'newRule' },
	newUrl: { event: 'newUrl' },
	newSample: { event: 'newSample', searchTerm: 'exe' },
	myRules: { event: 'newFileMatch', searchBy: 'myRules' },
	stillListed: { event: 'newFalsePositive', options: { checkStillListed: true } },
	emptyBaseline: { event: 'newSample', searchTerm: 'rare' },
};

/** What the sandbox holds, besides its own records, when a state is stored. */
export const addOldRecords = (sandbox: Sandbox) =>
	sandbox.yaraify.scan('paper-kite-marker old', 'old', { identifier: 'mine' });

/** The static data that each trigger stores with its baseline. */
export async function storedStates(engine: Engine, sandbox: Sandbox) {
	addOldRecords(sandbox);
	const states: Record<string, unknown> = {};
	for (const [name, parameters] of Object.entries(TRIGGERS)) {
		const trigger = engine.trigger(parameters);
		await trigger.poll();
		states[name] = JSON.parse(trigger.saved());
	}
	// As a second trigger saves it: the first one's state is then only in the global static data.
	const other = engine.trigger(TRIGGERS.newUrl, '{}', 'Other');
	await other.poll();
	await engine.trigger(TRIGGERS.newIoc).poll();
	return { ...states, inGlobalData: JSON.parse(other.saved()) };
}
