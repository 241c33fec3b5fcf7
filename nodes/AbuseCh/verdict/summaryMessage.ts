import { distinct } from '../../shared/base/distinct';
import type { Failure } from '../../shared/base/failure';
import { formatCount } from '../../shared/base/limits';
import { memoized } from '../../shared/base/memoized';
import type { Table, Tone } from '../../shared/report/document';
import { named, quoted, type Line } from '../../shared/report/line';
import { MAX_BULLETS, toMessages, type Messages } from '../../shared/report/render';
import type { Verdict } from './assessment';
import type { Connection } from './direction';
import type { EvidenceSource, Hit, SearchIn } from './evidence';
import { sightingsOf, type Report, type Unchecked } from './report';

export type VerdictCounts = Record<Verdict | 'failed', number>;

/** For an AI agent, which reads no manual. */
export const VERDICT_CAVEAT =
	'Only "listed" means that abuse.ch knows it as malicious. "related" is no verdict on the value itself. "not_listed" does not mean safe: only the services in "sources" were asked, and they cover little phishing.';

export interface SummaryContent {
	verdict: Verdict | 'no_indicators';
	/** The sentence after the headline. */
	tally: string;
	hits: Report[];
	unchecked: Unchecked[];
	failures: Failure[];
	caveat: string | null;
	/** Each source with its period. */
	asked: string[];
	tables?: Table[];
}

export const HEADLINES: Record<SummaryContent['verdict'], string> = {
	listed: 'Listed by abuse.ch',
	related: 'Not listed, but related to something that is',
	incomplete: 'Not fully checked, so a person should look at it',
	false_positive: 'Not listed: removed by abuse.ch as a false positive',
	not_listed: 'Not listed, which does not rule out a threat',
	private: 'Not checked: all indicators are private',
	no_indicators: 'No indicators found, so nothing was checked',
};

export const TONES: Partial<Record<SummaryContent['verdict'], Tone>> = {
	listed: 'alarm',
	related: 'warning',
	incomplete: 'warning',
};

const COUNTED: Array<[keyof VerdictCounts, string]> = [
	['listed', 'listed'],
	['related', 'related'],
	['false_positive', 'removed as false positive'],
	['not_listed', 'not listed'],
	['private', 'private'],
	['failed', 'could not be checked'],
];

export function tallyOf(counts: VerdictCounts): string {
	const parts = COUNTED.filter(([key]) => counts[key] > 0).map(
		([key, words]) => `${formatCount(counts[key])} ${words}`,
	);
	return parts.length > 0 ? `Indicators: ${parts.join(', ')}.` : '';
}

export const inWords = (reason: string): string => reason.replaceAll('_', ' ');

export const scopeOf = (source: EvidenceSource, searchIn: SearchIn): string =>
	`${source.name}, ${source.scope(searchIn)}`;

function connectionIn({ direction, asset }: Connection): Line {
	if (!direction) return [];
	return [
		`, ${direction}`,
		...(asset ? [direction === 'outbound' ? ' from ' : ' to ', { quote: asset }] : []),
	];
}

/** What the records behind a verdict say, for people. */
export function factsOf(hits: Hit[]): string[] {
	const { confidence_level: confidence, last_seen: lastSeen, is_compromised } = sightingsOf(hits);
	const sighting = lastSeen && `last seen ${lastSeen.slice(0, 10)}`;
	return distinct([
		confidence === null ? null : `confidence ${confidence}`,
		hits.some(({ is_online }) => is_online) ? 'online now' : sighting,
		is_compromised ? 'compromised host' : null,
	]);
}

function lineFor({ result, hits, subject }: Report): Line {
	const labels = distinct(hits.map(({ label }) => label)).join(', ');
	const ports = distinct(hits.map(({ port }) => port));
	const link = hits.find((hit) => hit.link)?.link;
	return [
		{ quote: subject },
		result.target && subject !== result.indicator ? ' (behind a rewritten link)' : '',
		`: ${result.verdict}${result.reason ? ` (${inWords(result.reason)})` : ''}`,
		...connectionIn(result),
		...(labels ? [', ', { quote: labels }] : []),
		...(ports.length > 0 ? [', port ', ...named(ports.map((port) => [`${port}`]))] : []),
		...factsOf(hits).map((fact) => `, ${fact}`),
		...(result.found_in.length > 0 ? [', in ', { quote: result.found_in.join(', ') }] : []),
		...(link ? [' ', { link }] : []),
	];
}

function messagesOf(content: SummaryContent): Messages {
	const { verdict, tally, hits, unchecked, failures, caveat, asked, tables } = content;
	const naming = (opening: string, values: Line[]): Line[] =>
		values.length > 0 ? [[opening, ...named(values), '.']] : [];
	return toMessages({
		headline: `${HEADLINES[verdict]}.`,
		tone: TONES[verdict],
		lead: tally ? [[tally]] : [],
		bullets: hits.slice(0, MAX_BULLETS).map(lineFor),
		bulletCount: hits.length,
		tables,
		footer: [
			...naming(
				'Not checked: ',
				unchecked.map(({ name, reason }) => [{ quote: name }, ` (${inWords(reason)})`]),
			),
			...naming('Failed: ', distinct(failures.map(({ message }) => message)).map(quoted)),
			...(caveat ? [[`${caveat}.`]] : []),
			...(asked.length > 0 ? [[`Sources: ${asked.join('; ')}.`]] : []),
		],
	});
}

/** Most rows of a log name no value, and so get the same few messages. */
const withoutValues = memoized(
	(json: string) => messagesOf(JSON.parse(json) as SummaryContent),
	100,
);

export function summaryMessages(content: SummaryContent): Messages {
	const { hits, unchecked, failures, tables } = content;
	const namesValues = tables ?? hits.length + unchecked.length + failures.length > 0;
	return namesValues ? messagesOf(content) : withoutValues(JSON.stringify(content));
}
