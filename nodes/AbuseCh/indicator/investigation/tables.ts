import type { Column, Table } from '../../../shared/report/document';
import { quoted, type Line } from '../../../shared/report/line';
import type { Records, Via } from './dossier';

const RELATIONS: Record<Via['relation'], (value: string) => Line> = {
	itself: () => ['The value itself'],
	same_host: () => ['Same host'],
	related_domain: () => ['Related domain'],
	serves: () => ['Served the file'],
	contacted_by: () => ['Used by the file'],
	served_by: (quote) => ['Served by ', { quote }],
	contacts: (quote) => ['Uses ', { quote }],
	describes: (quote) => [{ quote }],
};

/** Defanging would turn 83.87 into 83[.]87. */
const number = (text: string | null): Line =>
	text && /^\d{1,3}(\.\d{1,2})?$/.test(text) ? [text] : quoted(text);

const day = (time: string | null): Line => [time?.slice(0, 10) ?? ''];

type Columns<Row> = Array<[Column, (row: Row) => Line]>;

const VIA: Columns<{ via: Via }>[number] = [
	{ heading: 'Found as', breaks: true },
	({ via }) => RELATIONS[via.relation](via.value),
];
const PAGE: Columns<{ link: string }>[number] = [
	{ heading: '' },
	({ link }) => [{ link, label: 'Open' }],
];

/** Each kind of record, in the order of the report. */
const SECTIONS: { [Kind in keyof Records]: [title: string, Columns<Records[Kind][number]>] } = {
	iocs: [
		'ThreatFox IOCs',
		[
			[{ heading: 'IOC', breaks: true }, ({ ioc }) => quoted(ioc)],
			[{ heading: 'Malware' }, (ioc) => quoted(ioc.malware_printable ?? ioc.malware)],
			[
				{ heading: 'Threat' },
				(ioc) => [...quoted(ioc.threat_type), ioc.is_compromised ? ' (compromised host)' : ''],
			],
			[{ heading: 'Confidence', isNumber: true }, (ioc) => [`${ioc.confidence_level ?? ''}`]],
			[{ heading: 'Last seen' }, (ioc) => day(ioc.last_seen ?? ioc.first_seen)],
			VIA,
			PAGE,
		],
	],
	urls: [
		'URLhaus URLs',
		[
			[{ heading: 'URL', breaks: true }, ({ url }) => quoted(url)],
			[{ heading: 'Status' }, ({ url_status }) => quoted(url_status)],
			[{ heading: 'Tags' }, ({ tags }) => quoted(tags.join(', '))],
			[{ heading: 'First seen' }, ({ date_added }) => day(date_added)],
			VIA,
			PAGE,
		],
	],
	samples: [
		'Files',
		[
			[{ heading: 'SHA256', breaks: true }, ({ sha256_hash }) => quoted(sha256_hash)],
			[{ heading: 'Malware' }, ({ signature }) => quoted(signature)],
			[{ heading: 'Name', breaks: true }, ({ file_name }) => quoted(file_name)],
			[{ heading: 'Type' }, ({ file_type }) => quoted(file_type)],
			[{ heading: 'First seen' }, ({ first_seen }) => day(first_seen)],
			VIA,
			PAGE,
		],
	],
	vendors: [
		"Vendors' verdicts",
		[
			[{ heading: 'Vendor', breaks: true }, ({ vendor }) => quoted(vendor)],
			[{ heading: 'Verdict' }, ({ verdict }) => quoted(verdict)],
			[{ heading: 'Malware' }, ({ malware }) => quoted(malware)],
			[{ heading: 'Score, on its own scale' }, ({ score }) => number(score)],
		],
	],
	rules: [
		'Matching rules',
		[
			[{ heading: 'Rule', breaks: true }, ({ name }) => quoted(name)],
			[{ heading: 'Kind' }, ({ type }) => [type === 'yara' ? 'YARA' : 'ClamAV']],
			[{ heading: 'Author' }, ({ author }) => quoted(author)],
			[{ heading: 'Description', breaks: true }, ({ description }) => quoted(description)],
		],
	],
	references: [
		'References',
		[[{ heading: 'Address, defanged', breaks: true }, ({ reference }) => quoted(reference)]],
	],
};

function tableOf<Kind extends keyof Records>(kind: Kind, records: Records): Table {
	const [title, possible] = SECTIONS[kind];
	const all: Array<Records[Kind][number]> = records[kind];
	const columns = possible.filter(([, cellOf]) =>
		all.some((record) => cellOf(record).some(Boolean)),
	);
	return {
		title: `${title} (${all.length})`,
		columns: columns.map(([column]) => column),
		rows: all.map((record) => columns.map(([, cellOf]) => cellOf(record))),
		restIn: `in the output's "${kind}"`,
	};
}

export function recordTables(records: Records): Table[] {
	return (Object.keys(SECTIONS) as Array<keyof Records>).map((kind) => tableOf(kind, records));
}
