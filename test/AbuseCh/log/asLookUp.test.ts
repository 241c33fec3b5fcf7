import type { IDataObject } from 'n8n-workflow';

import { FORMS, type FlatEvent } from '../../shared/indicators/recordForms';
import { storedFile } from '../../support/engine/engine';
import { engine, sandbox } from '../../support/engine/testBed';
import { fc } from '../../support/seeded';
import { WRITTEN, type Subject } from './writtenNotations';

// Hunt filters, splits and reads a log in its own processes. Whatever it does there, its answer
// about an event must be that of Look Up.

const LISTED: Subject = { name: 'bad.example', address: '192.0.2.1' };
const UNLISTED: Subject = { name: 'fine.example', address: '192.0.2.99' };

beforeEach(() => {
	for (const value of [LISTED.name, `http://share.example/u/${LISTED.name}`, 'https://h.example/'])
		sandbox.threatFox.add(value);
});

const answerOf = ({ found, direction, asset }: IDataObject) => ({ found, direction, asset });

async function lookUp(source: string, jsons: IDataObject[]) {
	const parameters = { source, text: '={{ $json.text }}', options: { searchIn: 'fullExport' } };
	const items = jsons.map((json) => ({ json }));
	return (await engine.json('abuseCh.indicator.lookUp', parameters, { items })).map(answerOf);
}

/** The answers of Look Up, once those of Hunt have been held to them. */
async function answersTo(texts: string[]) {
	const items = await Promise.all(
		texts.map(async (text) => ({ json: {}, binary: { data: await storedFile(text, 'a.log') } })),
	);
	const hunted = (await engine.json('abuseCh.log.hunt', {}, { items })).map(answerOf);
	const lookedUp = await lookUp(
		'text',
		texts.map((text) => ({ text })),
	);
	const withTexts = (answers: object[]) =>
		answers.map((answer, at) => ({ text: texts[at], ...answer }));
	expect(withTexts(hunted)).toEqual(withTexts(lookedUp));
	return lookedUp;
}

test('every notation is found by both, on its own and in every form of record', async () => {
	const forms = [({ note }: FlatEvent) => `${note}`, ...Object.values(FORMS)];
	const texts = Object.values(WRITTEN).flatMap((write) =>
		forms.map((form) => form({ level: 3, note: write(LISTED) })),
	);
	const answers = await answersTo(texts);
	expect(texts.filter((_, at) => !answers[at].found)).toEqual([]);
	const others = await answersTo(Object.values(WRITTEN).map((write) => write(UNLISTED)));
	expect(others.filter(({ found }) => found)).toEqual([]);
});

test('a tunnel to the host of a listed site is found by both', async () => {
	expect(await answersTo(['CONNECT h.example:443 HTTP/1.1'])).toMatchObject([{ found: true }]);
});

test('any event gives one answer as an item, in any form of text, and in Hunt', async () => {
	const subject = fc.constantFrom(LISTED, UNLISTED);
	const address = fc.oneof(
		subject.map((one) => one.address),
		fc.constantFrom('10.0.0.5', '10.0.0.6'),
	);
	const name = subject.map((one) => one.name);
	const port = fc.constantFrom(22, 443, 8080, 51234);
	const written = fc
		.tuple(fc.constantFrom(...Object.values(WRITTEN)), subject)
		.map(([write, one]) => write(one));
	const ends = [
		['src_ip', 'src_port', 'dest_ip', 'dest_port'],
		['SourceIp', 'SourcePort', 'DestinationIp', 'DestinationPort'],
		['LocalIP', 'LocalPort', 'RemoteIP', 'RemotePort'],
		['IpAddress', 'IpPort', 'ip', 'bytes'],
	].map(([a, aPort, b, bPort]) =>
		fc.record({ [a]: address, [aPort]: port, [b]: address, [bPort]: port }, { requiredKeys: [b] }),
	);
	const details = fc.oneof(
		fc.constant({}),
		fc.record({ host: fc.constant('share.example'), uri: name.map((file) => `/u/${file}`) }),
		fc.dictionary(fc.constantFrom('QueryName', 'query', 'Computer', 'rule.query'), name, {
			maxKeys: 1,
		}),
		fc.dictionary(fc.constantFrom('note', 'url'), written, { maxKeys: 1 }),
	);
	const events = fc
		.sample(fc.tuple(fc.oneof(...ends), details), 300)
		.map(([connection, rest]) => ({ ...connection, ...rest }) as FlatEvent);
	const forms = Object.values(FORMS);
	const texts = events.map((event, at) => forms[at % forms.length](event));
	const [answers, asItems] = [await answersTo(texts), await lookUp('item', events)];
	expect(answers.map((answer, at) => [texts[at], answer])).toEqual(
		asItems.map((answer, at) => [texts[at], answer]),
	);
	for (const direction of ['inbound', 'outbound', null])
		expect(
			answers.filter((one) => one.found && one.direction === direction).length,
		).toBeGreaterThan(5);
});
