import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';

import manifest from '../../package.json';
import { Engine } from '../support/engine/engine';
import { credentialType, packageNodes } from '../support/engine/nodeTypes';
import { engine, jumpWallClock, sandbox } from '../support/engine/testBed';
import { forms } from '../support/forms';
import { HOUR, ruleSource, stamp, uuidOf } from '../support/sandbox/records';
import { outputKeys, RELEASED_EVENTS } from './outputKeys';
import states from './releasedStates.json';

// The three released* files were written by version 0.1.0. Lines may be added, and none changed.

function missingFrom(current: string[], file: string) {
	const released = readFileSync(join(__dirname, file), 'utf8').trim().split('\n');
	return released.filter((line) => !current.includes(line));
}

function namesOf(
	prefix: string,
	property: Omit<INodeProperties, 'name'>,
	value: unknown = property.default,
) {
	const choices = /options/i.test(property.type)
		? ((property.options ?? []) as INodePropertyOptions[])
		: [];
	return [
		`${prefix} = ${JSON.stringify(value)}`,
		...choices.map((choice) => `${prefix} can be ${choice.value}`),
		...(property.modes ?? []).map(({ name }) => `${prefix} has the mode ${name}`),
	];
}

test('every released name, value, default and script still stands', () => {
	const current = [
		...Object.keys(manifest.scripts).map((script) => `npm run ${script}`),
		...credentialType.properties.flatMap((property) =>
			namesOf(`${credentialType.name} ${property.name}`, property),
		),
		...packageNodes().flatMap(({ description: { name, properties } }) =>
			properties
				.filter((property) => ['resource', 'operation', 'event'].includes(property.name))
				.map(
					(property) =>
						`${name} ${property.displayOptions?.show?.resource ?? 'node'} ${property.name} = ${property.default}`,
				),
		),
		...forms.flatMap(({ type, name, fields }) =>
			Object.entries(fields).flatMap(([key, field]) =>
				Object.entries(field.children ?? { '': field }).flatMap(
					([child, { property, whenAbsent }]) =>
						namesOf(`${type} ${name} ${key}${child && `.${child}`}`, property, whenAbsent),
				),
			),
		),
	];
	expect(missingFrom(current, 'releasedNames.txt')).toEqual([]);
});

test('every released output key is still given', async () => {
	expect(missingFrom(await outputKeys(engine, sandbox), 'releasedKeys.txt')).toEqual([]);
});

test.each(RELEASED_EVENTS)(
	'the state of $event opens, and only what is new comes',
	async (parameters) => {
		const saved = states[parameters.event as keyof typeof states];
		jumpWallClock(saved['node:Trigger'].seen.lastGoodPoll + HOUR - Date.now());
		for (const ioc of sandbox.threatFox.iocs) ioc.first_seen = stamp(Date.now() - 2 * HOUR);
		sandbox.yaraify.scan('paper-kite-marker old', 'old', { identifier: 'mine' });
		const trigger = engine.trigger(parameters, JSON.stringify(saved));

		sandbox.threatFox.add('new.example');
		sandbox.hunting.remove('new.example');
		sandbox.yaraify.scan('paper-kite-marker new', 'new', { identifier: 'mine' });
		sandbox.yaraify.hub.deploy(ruleSource('new_rule', uuidOf(9)));
		expect(await trigger.poll()).toEqual([expect.not.objectContaining({ possible_gap: true })]);
		expect(await engine.trigger(parameters, trigger.saved()).poll()).toBeNull();
	},
);

test('a credential without the addresses of URLhaus and MalwareBazaar still works', async () => {
	const older = new Engine({
		...sandbox.credential,
		urlhausBaseUrl: undefined,
		bazaarBaseUrl: undefined,
	});
	expect(await older.json('threatFox.indicator.lookUp', { value: 'c2.example' })).toMatchObject([
		{ verdict: 'listed' },
	]);
});
