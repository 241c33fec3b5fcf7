import { attachment, htmlPart, mail, multipart, WRAPPERS } from '../shared/indicators/mails';
import { storedFile, type Engine } from '../support/engine/engine';
import { SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';

const json = {
	dest_ip: '192.0.2.1',
	dest_port: 8080,
	hostname: 'files.example',
	url: '/u/a.exe',
	message: '10.0.0.5 called hxxps://c2[.]example/a and 192.0.2.7',
};
const link = WRAPPERS.safeLinks('https://shared.example/u/Drop.exe');
const reported = mail(
	multipart([htmlPart(`<a href="${link}">Open</a>`, 'base64'), attachment('a.doc', SAMPLE)]),
);
const everyService = { includeUrlhaus: true, includeMalwareBazaar: true, includeYaraify: true };

const LOOK_UPS = [
	{ value: `192.0.2.1:80 192.0.2.15 a.c2.example https://shared.example/u/Drop.exe 10.0.0.1` },
	{ value: `${link} shared.example 198.51.100.77 ${SAMPLE_SHA256}`, options: everyService },
	{ value: '192.0.2.15 a.c2.example', options: { minConfidence: 75, matchSubdomains: true } },
	{ source: 'field', fieldName: 'dest_ip, hostname', options: { outputField: 'intel' } },
	{ source: 'text', text: json.message, options: { searchIn: 'fullExport', onlyFound: true } },
	{ source: 'item', summarize: true, options: { hashFiles: true } },
	{ source: 'mail', summarize: true, options: everyService },
	{ source: 'mail' },
];

/** Times depend on the day, and a message's wording is for people. */
const withoutTimesAndMessages = (key: string, value: unknown) =>
	/^(text|markdown|html|summary)$/.test(key) || /^\d{4}-\d\d-\d\dT/.test(String(value))
		? undefined
		: value;

/** What workflows with version 1 of the ThreatFox node's Look Up give. */
export async function lookUpResults(engine: Engine) {
	const items = [{ json, binary: { data: await storedFile(reported, 'reported.eml') } }];
	const results = [];
	for (const parameters of LOOK_UPS)
		results.push(await engine.json('threatFox.indicator.lookUp', parameters, { items }));
	return JSON.parse(JSON.stringify(results, withoutTimesAndMessages));
}
