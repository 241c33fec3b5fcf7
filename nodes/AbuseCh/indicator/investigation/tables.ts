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

const ORIGIN: Columns<{ via: Via; link: string }> = [
	[{ heading: 'Found as', breaks: true }, ({ via }) => RELATIONS[via.relation](via.value)],
	[{ heading: '' }, ({ link }) => [{ link, label: 'Open' }]],
];

/** A column that would be empty is left out. */
function tableOf<Row>(
	title: string,
	key: keyof Records,
	all: Row[],
	possible: Columns<Row>,
): Table {
	const columns = possible.filter(([, cellOf]) => all.some((row) => cellOf(row).some(Boolean)));
	return {
		title: `${title} (${all.length})`,
		columns: columns.map(([column]) => column),
		rows: all.map((row) => columns.map(([, cellOf]) => cellOf(row))),
		restIn: `in the output's "${key}"`,
	};
}

export function recordTables({
	iocs,
	urls,
	samples,
	vendors,
	rules,
	references,
}: Records): Table[] {
	return [
		tableOf('ThreatFox IOCs', 'iocs', iocs, [
			[{ heading: 'IOC', breaks: true }, ({ ioc }) => quoted(ioc)],
			[{ heading: 'Malware' }, (ioc) => quoted(ioc.malware_printable ?? ioc.malware)],
			[
				{ heading: 'Threat' },
				(ioc) => [...quoted(ioc.threat_type), ioc.is_compromised ? ' (compromised host)' : ''],
			],
			[{ heading: 'Confidence', isNumber: true }, (ioc) => [`${ioc.confidence_level ?? ''}`]],
			[{ heading: 'Last seen' }, (ioc) => day(ioc.last_seen ?? ioc.first_seen)],
			...ORIGIN,
		]),
		tableOf('URLhaus URLs', 'urls', urls, [
			[{ heading: 'URL', breaks: true }, ({ url }) => quoted(url)],
			[{ heading: 'Status' }, ({ url_status }) => quoted(url_status)],
			[{ heading: 'Tags' }, ({ tags }) => quoted(tags.join(', '))],
			[{ heading: 'First seen' }, ({ date_added }) => day(date_added)],
			...ORIGIN,
		]),
		tableOf('Files', 'samples', samples, [
			[{ heading: 'SHA256', breaks: true }, ({ sha256_hash }) => quoted(sha256_hash)],
			[{ heading: 'Malware' }, ({ signature }) => quoted(signature)],
			[{ heading: 'Name', breaks: true }, ({ file_name }) => quoted(file_name)],
			[{ heading: 'Type' }, ({ file_type }) => quoted(file_type)],
			[{ heading: 'First seen' }, ({ first_seen }) => day(first_seen)],
			...ORIGIN,
		]),
		tableOf("Vendors' verdicts", 'vendors', vendors, [
			[{ heading: 'Vendor', breaks: true }, ({ vendor }) => quoted(vendor)],
			[{ heading: 'Verdict' }, ({ verdict }) => quoted(verdict)],
			[{ heading: 'Malware' }, ({ malware }) => quoted(malware)],
			[{ heading: 'Score, on its own scale' }, ({ score }) => number(score)],
		]),
		tableOf('Matching rules', 'rules', rules, [
			[{ heading: 'Rule', breaks: true }, ({ name }) => quoted(name)],
			[{ heading: 'Kind' }, ({ type }) => [type === 'yara' ? 'YARA' : 'ClamAV']],
			[{ heading: 'Author' }, ({ author }) => quoted(author)],
			[{ heading: 'Description', breaks: true }, ({ description }) => quoted(description)],
		]),
		tableOf('References', 'references', references, [
			[{ heading: 'Address, defanged', breaks: true }, ({ reference }) => quoted(reference)],
		]),
	];
}
