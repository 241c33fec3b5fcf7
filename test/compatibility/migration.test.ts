import { storedFile } from '../support/engine/engine';
import { engine, pluck, sandbox } from '../support/engine/testBed';
import { hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';

// Version 1 of the ThreatFox node has Look Up and Extract, which the abuse.ch node now runs.

const mailWith = (text: string) =>
	`From: ann@sender.example\r\nSubject: Hello\r\nContent-Type: text/plain\r\n\r\n${text}\r\n`;

async function indicatorsOf(operation: string, parameters: object) {
	const binary = {
		data: await storedFile(mailWith('See https://in-data.example/a'), 'first.eml'),
		other: await storedFile(mailWith('See https://in-other.example/a'), 'second.eml'),
	};
	const items = [{ json: { host: 'in-field.example', note: 'See in-note.example' }, binary }];
	const settings = { items, typeVersion: 1 };
	const results = await engine.json(`threatFox.indicator.${operation}`, parameters, settings);
	return pluck(results, 'indicator')!.map(String);
}

const CONTENT: Array<[object, string[]]> = [
	[{ source: 'text', text: 'See in-text.example' }, ['text']],
	[{ source: 'item' }, ['data', 'field', 'note', 'other']],
	[{ source: 'mail' }, ['data']],
	[{ source: 'mail', binaryPropertyName: 'other' }, ['other']],
];

describe.each<[string, typeof CONTENT]>([
	['extract', [[{ text: 'See in-text.example' }, ['text']], ...CONTENT]],
	[
		'lookUp',
		[
			[{ value: 'in-value.example' }, ['value']],
			[{ source: 'field', fieldName: 'host' }, ['field']],
			...CONTENT,
		],
	],
])('%s', (operation, cases) => {
	test.each(cases)('with %j reads %j', async (parameters, places) => {
		const indicators = (await indicatorsOf(operation, parameters)).join(' ');
		expect([...new Set(indicators.match(/(?<=in-)\w+/g))].sort()).toEqual(places);
	});
});

test.each([
	[{}, ['threatfox']],
	[{ includeUrlhaus: true }, ['threatfox', 'urlhaus']],
	[{ includeMalwareBazaar: true }, ['bazaar', 'threatfox']],
	[{ includeYaraify: true }, ['threatfox', 'yaraify']],
	[{ includeYaraify: true, searchIn: 'recentFeed' }, ['threatfox', 'yaraify']],
	[{ includeUrlhaus: false, includeYaraify: true }, ['threatfox', 'yaraify']],
])('with the options %j, Look Up asks %j', async (options, services) => {
	await indicatorsOf('lookUp', { value: SAMPLE_SHA256, options });
	const asked = new Set(pluck(sandbox.requests, 'service'));
	// It has the false-positive list, which every verdict needs.
	asked.delete('hunting');
	expect([...asked].sort()).toEqual(services);
});

test('Look Up gives a result for each indicator, unless One Result per Item was switched on', async () => {
	const value = 'c2.example, a.example';
	expect(await indicatorsOf('lookUp', { value })).toEqual(['c2.example', 'a.example']);
	expect(await engine.json('threatFox.indicator.lookUp', { value, summarize: true })).toEqual([
		expect.objectContaining({ counts: expect.any(Object) }),
	]);
});

test.each([
	[{}, ['a.example']],
	[{ hashFiles: true }, ['a.example', hashOf('sha256', SAMPLE)]],
])("with the options %j, Look Up checks the item's files or leaves them", async (options, all) => {
	const items = [{ json: {}, binary: { data: await storedFile(SAMPLE, 'sample.txt') } }];
	const parameters = { value: 'a.example', options };
	const results = await engine.json('threatFox.indicator.lookUp', parameters, { items });
	expect(pluck(results, 'indicator')).toEqual(all);
});
