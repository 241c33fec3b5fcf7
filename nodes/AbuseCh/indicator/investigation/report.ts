import { distinct } from '../../../shared/base/distinct';
import { counted } from '../../../shared/base/limits';
import { isPopularHost } from '../../../shared/policy/popularHosts';
import type { Document } from '../../../shared/report/document';
import { named, quoted, type Line } from '../../../shared/report/line';
import type { Report } from '../../verdict/report';
import { EVIDENCE_SOURCES } from '../../verdict/sources/table';
import { factsOf, HEADLINES, inWords, TONES } from '../../verdict/summaryMessage';
import type { Records } from './dossier';
import type { Exclusion, Gap, Investigated } from './investigation';
import { recordTables } from './tables';
import { timelineOf } from './timeline';

const GAPS: Partial<Record<Gap, string>> = {
	failed: 'a request failed for',
	over_budget: 'Max Requests was reached before following',
	hidden_target: 'no link is followed, so nothing is known of what lies behind',
	too_large: 'URLhaus gives only 100 of the URLs of',
};

const EXCLUSIONS: Record<Exclusion, string> = {
	popular: 'on a popular host',
	private: 'private or on the allowlist',
	false_positive: 'removed as a false positive',
};

function sourceNames(keys: string[]): string {
	const sources = EVIDENCE_SOURCES.filter(({ key }) => keys.includes(key));
	return sources.map(({ name }) => name).join(', ');
}

/** The services spell one family in different ways. */
function families(names: Array<string | null>): Line {
	const byLetters = new Map(
		distinct(names).map((name) => [name.toLowerCase().replace(/\W/g, ''), name]),
	);
	return byLetters.size > 0
		? [' Malware: ', ...named([...byLetters.values()].map(quoted)), '.']
		: [];
}

/** What the records behind the verdict say. */
function findings({ hits, result }: Report): Line[] {
	const facts = factsOf(hits);
	if (facts.length === 0) return [];
	const opening = `${result.found ? 'The listing' : 'The closest record'}: ${facts.join(', ')}.`;
	return [[opening, ...families(hits.map(({ malware, label }) => malware && label))]];
}

function tally({ iocs, urls, samples }: Records): Line[] {
	const online = urls.filter(({ url_status }) => url_status === 'online').length;
	const countOf = ({ length }: unknown[], noun: string, detail = ''): string[] =>
		length > 0 ? [counted(length, noun) + detail] : [];
	const counts = [
		...countOf(iocs, 'IOC'),
		...countOf(urls, 'URL', ` (${online} online)`),
		...countOf(samples, 'file'),
	];
	const names = [
		...iocs.map((ioc) => ioc.malware_printable),
		...samples.map((file) => file.signature),
	];
	return counts.length > 0 ? [[`Found in all: ${counts.join(', ')}.`, ...families(names)]] : [];
}

function gaps({ unchecked, failures }: Investigated): Line[] {
	return distinct(unchecked.map(({ reason }) => reason)).map((reason) => [
		`Incomplete: ${GAPS[reason] ?? 'no service can check'} `,
		...named(unchecked.filter((gap) => gap.reason === reason).map(({ name }) => quoted(name))),
		...(reason === 'failed'
			? [': ', ...named(failures.map(({ message }) => quoted(message)))]
			: []),
		'.',
	]);
}

function exclusions({ excluded }: Investigated): Line[] {
	const reasons = [...excluded.values()];
	const counts = distinct(reasons).map(
		(reason) => `${reasons.filter((own) => own === reason).length} ${EXCLUSIONS[reason]}`,
	);
	return counts.length > 0 ? [[`Records left out: ${counts.join('; ')}.`]] : [];
}

export function reportOn(outcome: Investigated): Document {
	const { subject, records } = outcome;
	const { indicator, verdict, reason, listed_by, sources } = outcome.verdict.result;
	const headlines = {
		...HEADLINES,
		listed: `Listed by ${sourceNames(listed_by)}`,
		private: 'Not checked: it is private or on the allowlist',
	};
	const target: Line = ['The link leads to ', { quote: subject.value }, '.'];
	const popular = ['The host is a popular one, so nothing else on it was followed.'];
	return {
		title: ['Investigation of ', { quote: indicator ?? subject.value }],
		headline: `${headlines[verdict]}${reason ? ` (${inWords(reason)})` : ''}.`,
		tone: TONES[verdict],
		lead: [
			...(subject.value === indicator ? [] : [target]),
			...findings(outcome.verdict),
			...tally(records),
			...(subject.host && isPopularHost(subject.host) ? [popular] : []),
			...gaps(outcome),
		],
		tables: [timelineOf(records), ...recordTables(records)],
		footer: [
			...exclusions(outcome),
			[
				sources.length > 0 ? `Asked: ${sourceNames(sources)}. ` : '',
				`Made on ${new Date(Date.now()).toISOString().slice(0, 16).replace('T', ' at ')} UTC. `,
				'Only the headline is a verdict on the value.',
			],
		],
	};
}
