import { engine } from '../support/engine/testBed';

/** A trigger that has taken its baseline. */
export async function started(parameters: object) {
	const trigger = engine.trigger(parameters);
	expect(await trigger.poll()).toBeNull();
	return trigger;
}
