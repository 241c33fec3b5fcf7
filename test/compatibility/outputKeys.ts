import { storedFile, type Engine } from '../support/engine/engine';
import { ruleSource, SAMPLE, SAMPLE_SHA256, uuidOf } from '../support/sandbox/records';
import type { Sandbox } from '../support/sandbox/server';
import { TRIGGERS } from './states';

const named = (value: string, mode = 'name') => ({ __rl: true, mode, value });
const hash = SAMPLE_SHA256;
const submission = {
	threatType: 'botnet_cc',
	iocType: 'domain',
	malware: named('unknown'),
	iocs: 'new.example',
};
const everyService = {
	value: `c2.example files.example shared.example https://shared.example/u/Drop.exe ${hash} bad`,
	options: { includeUrlhaus: true, includeMalwareBazaar: true, includeYaraify: true },
};

/** An operation, its parameters, and a word for the case where there are several. */
const RUNS: Array<[string, object, string?]> = [
	[
		'threatFox.indicator.lookUp',
		{ value: `c2.example files.example 192.0.2.7 ${hash}`, options: { includeYaraify: true } },
	],
	['threatFox.indicator.extract', { text: 'c2.example' }],
	['threatFox.ioc.get', { iocId: '101' }],
	['threatFox.ioc.get', { iocId: '1' }, 'miss'],
	...['simplified', 'blocklist', 'stix', 'misp'].map((output): [string, object, string] => [
		'threatFox.ioc.getRecent',
		{ output },
		output,
	]),
	['threatFox.ioc.submit', submission],
	['threatFox.ioc.submit', { ...submission, options: { dryRun: true } }, 'dryRun'],
	['threatFox.ioc.search', { searchTerm: 'a' }, 'error'],
	['threatFox.malware.getAll', {}],
	['threatFox.iocType.getAll', {}],
	['threatFox.tag.getAll', {}],
	['yaraify.file.scan', { options: { unpack: true, identifier: 'mine' } }],
	['yaraify.file.rescan', { hash }],
	['yaraify.file.lookUp', { hash }],
	['yaraify.file.searchByRule', { searchTerm: 'win_paperkite' }],
	['yaraify.file.download', { hash }],
	['yaraify.task.get', { taskId: uuidOf(1, 1) }],
	['yaraify.task.getAll', { identifier: 'mine' }],
	['yaraify.identifier.create', {}],
	['yaraify.rule.getRecent', {}],
	['yaraify.rule.deploy', { ruleText: ruleSource('mine', uuidOf(9)) }],
	['yaraify.rule.download', { rule: named(uuidOf(9), 'id') }],
	['yaraify.rule.delete', { rule: named(uuidOf(9), 'id') }],
	['yaraify.rule.downloadAll', {}],
	['yaraify.rule.downloadAll', { extract: true }, 'extract'],
	['abuseChHunting.falsePositive.getAll', {}],
	['abuseChHunting.falsePositive.getAll', { format: 'csv' }, 'csv'],
	['abuseChHunting.collection.create', { collectionName: 'a' }],
	['threatFox.indicator.lookUp', everyService, 'every service'],
	['threatFox.indicator.lookUp', { ...everyService, summarize: true }, 'summary'],
	['threatFox.indicator.extract', { source: 'item' }, 'item'],
	...['simplified', 'list'].flatMap((output): Array<[string, object, string]> => [
		['threatFox.ioc.getAll', { output }, output],
		['urlhaus.url.getAll', { output }, output],
	]),
	['urlhaus.url.get', { url: 'https://Shared.example/u/Drop.exe' }],
	['urlhaus.url.get', { url: 'https://a.example/' }, 'miss'],
	['urlhaus.url.getById', { urlId: '502' }],
	['urlhaus.url.getByHost', { host: 'shared.example' }],
	['urlhaus.url.getByTag', { tag: 'exe' }],
	['urlhaus.url.getBySignature', { signature: 'PaperKite' }],
	['urlhaus.url.getRecent', { output: 'blocklist' }],
	['urlhaus.payload.get', { hash }],
	['urlhaus.payload.getRecent', {}],
	['urlhaus.payload.download', { hash }],
	['malwareBazaar.sample.get', { hash }],
	['malwareBazaar.sample.search', { searchTerm: 'exe' }],
	['malwareBazaar.sample.getRecent', {}],
	['malwareBazaar.sample.download', { hash }],
	['malwareBazaar.certificate.getAll', {}],
	['abuseCh.indicator.lookUp', { value: everyService.value }],
	['abuseCh.indicator.lookUp', { value: everyService.value, summarize: false }, 'each'],
	['abuseCh.indicator.extract', { source: 'item' }],
	['abuseCh.indicator.investigate', { value: 'c2.example' }],
	['abuseCh.log.hunt', { binaryPropertyName: 'log' }],
	['abuseCh.blocklist.get', {}],
	['abuseCh.statistics.get', {}],
];

function pathsIn(value: unknown, path = ''): string[] {
	if (Array.isArray(value)) return value.flatMap((entry) => pathsIn(entry, `${path}[]`));
	if (typeof value !== 'object' || value === null) return [];
	return Object.entries(value).flatMap(([key, inner]) => [
		`${path}.${key}`,
		...pathsIn(inner, `${path}.${key}`),
	]);
}

/** A line for each key, at any depth, that these runs give. */
export async function outputKeys(engine: Engine, sandbox: Sandbox) {
	sandbox.threatFox.add('!z!.bad.example');
	const lines = new Set<string>();
	const note = (name: string, items: unknown[]) => {
		for (const path of items.flatMap((item) => pathsIn(item)))
			lines.add(`${name} gives ${path.slice(1)}`);
	};
	const binary = { data: await storedFile(SAMPLE), log: await storedFile('GET c2.example\n') };
	const items = [{ json: { host: 'c2.example' }, binary }];
	for (const [operation, parameters, word] of RUNS) {
		const { json } = await engine.run(operation, parameters, {
			items,
			onError: 'continueRegularOutput',
		});
		note(word ? `${operation} (${word})` : operation, json);
	}
	for (const [name, parameters] of Object.entries(TRIGGERS))
		note(name, (await engine.trigger(parameters).poll('manual')) ?? []);
	return [...lines];
}
