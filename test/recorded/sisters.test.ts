import type { IDataObject } from 'n8n-workflow';

import { engine, pluck, sandbox } from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';
import { bytes } from '../support/sandbox/replies';
import { zipOf } from '../support/sandbox/zip';
import { describeRecorded, EVERY_RECORD, fileOf, filesIn, iso, serve } from './files';

const hash = 'a'.repeat(32);

/** For each `<service>.<query>`: the operation, its parameters, and the key that holds the list. */
const OPERATIONS: Record<string, [string, object, string?]> = {
	'urlhaus.url': ['urlhaus.url.get', { url: 'http://a.example/' }],
	'urlhaus.urlid': ['urlhaus.url.getById', { urlId: '1' }],
	'urlhaus.host': ['urlhaus.url.getByHost', { host: 'a.example' }, 'urls'],
	'urlhaus.tag': ['urlhaus.url.getByTag', { tag: 'a' }, 'urls'],
	'urlhaus.signature': ['urlhaus.url.getBySignature', { signature: 'a' }, 'urls'],
	'urlhaus.urls_recent': ['urlhaus.url.getRecent', {}, 'urls'],
	'urlhaus.payload': ['urlhaus.payload.get', { hash }],
	'urlhaus.payloads_recent': ['urlhaus.payload.getRecent', {}, 'payloads'],
	'malwarebazaar.get_info': ['malwareBazaar.sample.get', { hash }, 'data'],
	'malwarebazaar.get_siginfo': [
		'malwareBazaar.sample.search',
		{ searchBy: 'signature', searchTerm: 'a' },
		'data',
	],
	'malwarebazaar.get_recent': ['malwareBazaar.sample.getRecent', {}, 'data'],
	'malwarebazaar.get_cscb': ['malwareBazaar.certificate.getAll', {}, 'data'],
};

/** What Simplified must hold for a record, worked out apart from the nodes. */
function essentials(record: IDataObject) {
	const { url, url_status, tags, sha256_hash, md5_hash, signature, file_type, serial_number } =
		record;
	if (serial_number)
		return {
			serial_number: String(serial_number).toLowerCase(),
			valid_to: new Date(String(record.valid_to)).toJSON(),
		};
	if (!url) {
		const first_seen = iso(record.first_seen ?? record.firstseen);
		return {
			sha256_hash,
			md5_hash,
			signature,
			file_type,
			first_seen,
			file_size: Number(record.file_size),
			tags: tags ?? [],
		};
	}
	const added = record.date_added ?? record.dateadded;
	const [id, host] = [String(record.id ?? record.url_id), new URL(String(url)).hostname];
	return {
		id,
		url,
		host,
		url_status,
		tags: tags ?? [],
		date_added: added ? iso(added) : null,
		link: record.urlhaus_reference,
	};
}

describeRecorded('recorded answers of URLhaus and MalwareBazaar', () => {
	test.each(filesIn('sisters'))('%s', async (name) => {
		serve('sisters', name);
		const [operation, parameters, key] = OPERATIONS[name.split('.', 2).join('.')];
		if (name.includes('not-found'))
			return expect(await engine.json(operation, parameters)).toEqual([{ found: false, hash }]);

		const body = JSON.parse(String(fileOf('sisters', name)));
		const records: IDataObject[] = key ? body[key] : [body];
		const asked = { ...parameters, hash: records[0].sha256_hash, returnAll: true };
		const run = (output: string) => engine.json(operation, { ...asked, output });
		expect(await run('raw')).toMatchObject(records);
		const distinct = new Map(records.map((record) => [record.url_id ?? record, record]));
		expect(await run('simplified')).toMatchObject([...distinct.values()].map(essentials));
	});
});

describeRecorded('recorded exports', () => {
	const rowsOf = (name: string) =>
		Object.entries<[IDataObject]>(JSON.parse(String(fileOf('exports', name))))
			.map(([id, [row]]): IDataObject => ({ id, ...row }))
			.reverse();

	test('every JSON file has a test here', () => {
		expect(filesIn('exports').filter((name) => name.endsWith('.json'))).toEqual([
			'export.any.http404-unknown-name.json',
			'export.threatfox.full.json',
			'export.urlhaus.keyed-by-id.json',
		]);
	});

	test("ThreatFox's gives IOCs that Look Up lists", async () => {
		const rows = rowsOf('export.threatfox.full.json');
		const zip = await zipOf([['full.json', fileOf('exports', 'export.threatfox.full.json')]]);
		sandbox.alwaysAnswer(bytes(zip), 'full.json.zip');
		expect(
			(await engine.json('threatFox.ioc.getAll')).filter(({ id }) => Number(id) > 1000),
		).toMatchObject(
			rows.map(({ id, ioc_value, ioc_type, malware, confidence_level, first_seen_utc, tags }) => ({
				...{ id, ioc: ioc_value, ioc_type, malware, confidence_level },
				first_seen: iso(first_seen_utc),
				tags: tags ? String(tags).split(',') : [],
			})),
		);
		const parameters = {
			...THREATFOX_ALONE,
			value: pluck(rows, 'ioc_value')!.join('\n'),
			options: { ...EVERY_RECORD, searchIn: 'fullExport' },
		};
		expect(pluck(await engine.json('abuseCh.indicator.lookUp', parameters), 'verdict')).toEqual(
			rows.map(() => 'listed'),
		);
	});

	test("URLhaus's gives URLs", async () => {
		serve('exports', 'export.urlhaus.keyed-by-id.json');
		expect(await engine.json('urlhaus.url.getAll')).toMatchObject(
			rowsOf('export.urlhaus.keyed-by-id.json').map((row) =>
				essentials({ ...row, urlhaus_reference: row.urlhaus_link }),
			),
		);
	});

	test.each(['threatFox.ioc.getAll', 'urlhaus.url.getAll'])(
		'an unknown name fails %s',
		async (operation) => {
			serve('exports', 'export.any.http404-unknown-name.json');
			await expect(engine.json(operation)).rejects.toThrow('Invalid export file name');
		},
	);
});
