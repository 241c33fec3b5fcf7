import { engine, sandbox } from '../support/engine/testBed';
import { ruleSource, uuidOf } from '../support/sandbox/records';

/** A trigger that has taken its baseline. */
export async function started(parameters: object) {
	const trigger = engine.trigger(parameters);
	expect(await trigger.poll()).toBeNull();
	return trigger;
}

/** One new record for every event. */
export function addEverywhere(name: string) {
	const uuid = uuidOf(1000 + sandbox.yaraify.hub.rules.length);
	sandbox.threatFox.add(`${name}.example`);
	sandbox.urlhaus.add(`http://${name}.example/a`);
	sandbox.hunting.remove(`removed.${name}.example`);
	sandbox.bazaar.add(name);
	sandbox.yaraify.hub.deploy(ruleSource(name, uuid, 'no-such-marker'), false);
	sandbox.yaraify.scan(`paper-kite-marker ${name}`, name, { identifier: 'mine' });
}
