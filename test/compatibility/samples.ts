import type { INodeParameters } from 'n8n-workflow';

import { ruleSource, SAMPLE, SAMPLE_SHA256, SIMILARITY, uuidOf } from '../support/sandbox/records';
import type { Sandbox } from '../support/sandbox/server';

// Saved workflows hold these values and count on these records, so add to them and change none.

const [KEPT_RULE, DELETED_RULE] = [uuidOf(7), uuidOf(8)];
const locator = (value: string, mode: string) => ({ __rl: true, mode, value });

/** The item that each saved node gets. Its files are named by their binary fields. */
export const INPUT = {
	json: { host: 'c2.example', indicator: 'c2.example' },
	files: { data: SAMPLE, upload: SAMPLE, rule: ruleSource('uploaded', uuidOf(10)) },
};

/** A value other than the default, by a setting's name. Most switches, choices and numbers need none. */
const SAMPLES: INodeParameters = {
	allowlist: 'corp.example',
	archivePassword: "={{ 'infected' }}",
	binaryPropertyName: 'upload',
	collectionName: 'saved',
	comment: 'A comment',
	description: 'A description',
	fieldName: 'host',
	hash: SAMPLE_SHA256,
	host: 'shared.example',
	identifier: 'mine',
	iocId: '101',
	iocs: 'new.example',
	iocType: 'domain',
	malware: locator('win.paperkite', 'name'),
	malwareName: 'PaperKite',
	minEntries: 0,
	outputField: 'intel',
	pollTimes: { item: [{ mode: 'everyHour' }] },
	reference: 'https://blog.example/report',
	requestOptions: { timeout: 45_000 },
	rule: locator(KEPT_RULE, 'id'),
	ruleText: ruleSource('deployed', uuidOf(9)),
	searchTerm: 'win_paperkite',
	signature: 'PaperKite',
	skipFields: 'sensor_ip',
	tag: 'exe',
	tags: 'c2',
	taskId: uuidOf(1, 1),
	text: 'A beacon to c2[.]example',
	threatType: 'botnet_cc',
	url: 'https://shared.example/u/Drop.exe',
	urlId: '502',
	value: 'c2.example',
	watchlist: 'c2.example',
};

/** Where an operation or an event needs another value. */
const EXCEPTIONS: Record<string, INodeParameters> = {
	'threatFox.ioc.getByTag': { tag: locator('c2', 'name') },
	// URLhaus sends no tags here, so the node refuses this filter.
	'urlhaus.url.getBySignature': { tags: '' },
	'yaraify.file.searchByGimphash': { searchTerm: SIMILARITY.gimphash },
	'yaraify.file.searchByIconDhash': { searchTerm: SIMILARITY.dhash_icon },
	'yaraify.file.searchByImphash': { searchTerm: SIMILARITY.imphash },
	'yaraify.file.searchByTelfhash': { searchTerm: SIMILARITY.telfhash },
	'yaraify.file.searchByTlsh': { searchTerm: SIMILARITY.tlsh },
	'yaraify.rule.delete': { rule: locator(DELETED_RULE, 'id') },
	'yaraify.rule.deploy': { binaryPropertyName: 'rule' },
};

export const sampleOf = (setting: string, operation = '') =>
	EXCEPTIONS[operation]?.[setting] ?? SAMPLES[setting];

/** Adds the records that the samples name. */
export function addSampleRecords({ yaraify }: Sandbox) {
	yaraify.scan('paper-kite-marker old', 'old', { identifier: 'mine' });
	yaraify.hub.deploy(ruleSource('kept', KEPT_RULE));
	yaraify.hub.deploy(ruleSource('deleted', DELETED_RULE));
}
