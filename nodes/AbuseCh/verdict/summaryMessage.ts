import { distinct } from '../../shared/base/distinct';
import type { Failure } from '../../shared/base/failure';
import { formatCount } from '../../shared/base/limits';
import { toMessages, type Line, type Messages } from '../../shared/report/message';
import type { Verdict } from './assessment';
import { sightingsOf, type Report, type Unchecked } from './report';

export type Counts = Record<Verdict | 'failed', number>;

/** For an AI agent, which reads no manual. */
export const VERDICT_CAVEAT =
	'Only "listed" means that abuse.ch knows it as malicious. "related" is no verdict on the value itself. "not_listed" does not mean safe: only the services in "sources" were asked, and they cover little phishing.';

/** How many unchecked parts, and how many failures, are named. */
const MAX_NAMED = 3;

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

const COUNTED: Array<[keyof Counts, string]> = [
	['listed', 'listed'],
	['related', 'related'],
	['false_positive', 'removed as false positive'],
	['not_listed', 'not listed'],
	['private', 'private'],
	['failed', 'could not be checked'],
];

export function tallyOf(counts: Counts): string {
	const parts = COUNTED.filter(([key]) => counts[key] > 0).map(
		([key, words]) => `${formatCount(counts[key])} ${words}`,
	);
	return parts.length > 0 ? `Indicators: ${parts.join(', ')}.` : '';
}

const inWords = (reason: string): string => reason.replaceAll('_', ' ');

function lineFor({ result, hits, subject }: Report): Line {
	const { confidence_level: confidence, last_seen: lastSeen, is_compromised } = sightingsOf(hits);
	const labels = distinct(hits.map(({ label }) => label)).join(', ');
	const ports = distinct(hits.map(({ port }) => port));
	const facts = [
		ports.length > 0 &&
			`port ${ports.slice(0, MAX_NAMED).join(', ')}${ports.length > MAX_NAMED ? ' and more' : ''}`,
		confidence !== null && `confidence ${confidence}`,
		hits.some(({ isOnline }) => isOnline)
			? 'online now'
			: lastSeen && `last seen ${lastSeen.slice(0, 10)}`,
		is_compromised && 'compromised host',
	];
	const link = hits.find((hit) => hit.link)?.link;
	return [
		{ quote: subject },
		subject === result.indicator ? '' : ' (behind a rewritten link)',
		`: ${result.verdict}${result.reason ? ` (${inWords(result.reason)})` : ''}`,
		...(labels ? [', ', { quote: labels }] : []),
		...facts.flatMap((fact) => (fact ? `, ${fact}` : [])),
		...(result.found_in.length > 0 ? [', in ', { quote: result.found_in.join(', ') }] : []),
		...(link ? [' ', { link }] : []),
	];
}

/** A sentence that names the first few, or none for an empty list. */
function naming<T>(opening: string, values: T[], describe: (value: T) => Line): Line[] {
	if (values.length === 0) return [];
	const named = values
		.slice(0, MAX_NAMED)
		.flatMap((value, at) => [at > 0 ? '; ' : '', ...describe(value)]);
	const more =
		values.length > MAX_NAMED ? ` and ${formatCount(values.length - MAX_NAMED)} more` : '';
	return [[opening, ...named, `${more}.`]];
}

export function summaryMessages(content: SummaryContent): Messages {
	const { verdict, tally, hits, unchecked, failures, caveat, asked } = content;
	return toMessages({
		headline: `${HEADLINES[verdict]}.`,
		lead: tally,
		entries: hits,
		lineFor,
		notes: [
			...naming('Not checked: ', unchecked, ({ name, reason }) => [
				{ quote: name },
				` (${inWords(reason)})`,
			]),
			...naming('Failed: ', distinct(failures.map(({ message }) => message)), (quote) => [
				{ quote },
			]),
			...(caveat ? [[`${caveat}.`]] : []),
			...(asked.length > 0 ? [[`Sources: ${asked.join('; ')}.`]] : []),
		],
	});
}
