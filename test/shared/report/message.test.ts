import type { Failure } from '../../../nodes/shared/base/failure';
import type { Report } from '../../../nodes/AbuseCh/verdict/report';
import { summaryMessages } from '../../../nodes/AbuseCh/verdict/summaryMessage';
import { fc } from '../../support/seeded';
import { indicator, noise } from '../indicators/arbitraries';

const PAGE = 'https://threatfox.abuse.ch/ioc/1234567/';

const hit = (value: string, label: string, place: string) =>
	({
		result: { indicator: value, verdict: 'listed', found_in: [place], target: null },
		hits: [
			{ label, link: PAGE, port: 443, confidence_level: 75, last_seen: '2026-01-01T00:00:00.000Z' },
		],
		subject: value,
	}) as unknown as Report;

const messagesFor = (hits: Report[], names: string[] = []) =>
	summaryMessages({
		verdict: 'listed',
		tally: `Indicators: ${hits.length} listed.`,
		hits,
		unchecked: names.map((name) => ({ name, reason: 'too_large' })),
		failures: names.map((message) => ({ message }) as Failure),
		caveat: null,
		asked: ['ThreatFox, last 6 months'],
	});

const OUR_TAGS =
	/<\/?(div|table|tr|td|p|ul|li|code|h2|strong|b|span|a)( (style|width|cell\w+|border|bgcolor)="[^"<>]*")*>/g;

const markup = [
	'<b>',
	'</code>',
	'<!channel>',
	'@here',
	'`',
	'**',
	'[a](b)',
	'\n# ',
	'\u202E',
	'&lt;',
	'~~',
	'_a_',
	'@.'.repeat(60),
	'www.bad.example',
	'https://bad.example/?u=https://a.example',
	'a@bad.example',
	'192.0.2.1',
];
const outside = fc.oneof(
	noise,
	fc.string({ unit: fc.constantFrom(...markup), maxLength: 30, size: 'max' }),
);

test('no outside text gives a message live markup or a clickable indicator', () => {
	const hits = fc.array(fc.tuple(fc.oneof(indicator, outside), outside, outside), {
		minLength: 1,
		maxLength: 25,
		size: 'max',
	});
	fc.assert(
		fc.property(hits, (rows) => {
			const { text, markdown, html } = messagesFor(
				rows.map((row) => hit(...row)),
				rows.map(([, name]) => name),
			);
			for (const message of [text, markdown, html]) {
				const foreign = message.replaceAll(PAGE, '').replace('abuse.ch', '');
				expect(foreign).not.toMatch(/(?<![[(]):\/\/|[a-z\d]\.[a-z]{2}|\d\.\d+\.\d+\.\d|\u202E/i);
			}
			for (const message of [text, markdown]) {
				expect(message.length).toBeLessThan(2000);
				expect(message.replace(/^\*\*.*?\*\*/, '')).not.toMatch(/[<>*~]|\]\(|@\w/);
				expect(
					message
						.split('\n')
						.filter(
							(line) => !/^(- |(\*\*)?Listed|And \d+ more|Not checked|Failed|Sources|$)/.test(line),
						),
				).toEqual([]);
			}
			expect(text.replace(/`[^`\n]*`/g, '')).not.toMatch(/[[\]_*`]/);
			expect(markdown.replace(/`[^`\n]*`/g, '')).not.toMatch(/[`[_]/);
			expect(html.replace(OUR_TAGS, '').replaceAll(`<a href="${PAGE}">`, '')).not.toMatch(/[<>"]/);
		}),
		{ numRuns: 150 },
	);
});

test('long values are shortened, lines that still do not fit are dropped, and those are counted', () => {
	const hits = Array.from({ length: 23 }, (_, at) =>
		hit(`https://host-${at}.example/${'a'.repeat(500)}`, 'PaperKite', 'body.alert.url'),
	);
	const shown = Object.values(messagesFor(hits)).map((message) => [
		message.match(/host-\d+/g)?.length,
		Number(/And (\d+) more/.exec(message)?.[1]),
	]);
	expect(shown).toEqual([
		[9, 14],
		[8, 15],
		[20, 3],
	]);
});
