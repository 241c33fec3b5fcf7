import { toMessages } from '../../../nodes/shared/verdict/message';
import type { Report } from '../../../nodes/shared/verdict/report';
import { fc } from '../../support/seeded';
import { indicator, noise } from '../indicators/arbitraries';

const PAGE = 'https://threatfox.abuse.ch/ioc/1234567/';

const hit = (value: string, label: string, place: string) =>
	({
		result: { indicator: value, verdict: 'listed', found_in: [place], target: null },
		hits: [{ label, link: PAGE }],
		subject: value,
	}) as unknown as Report;

const messagesFor = (hits: Report[]) =>
	toMessages({
		verdict: 'listed',
		counts: {
			listed: hits.length,
			related: 0,
			false_positive: 0,
			not_listed: 0,
			private: 0,
			failed: 0,
		},
		hits,
		asked: ['ThreatFox, last 6 months'],
	});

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
			const { text, markdown, html } = messagesFor(rows.map((row) => hit(...row)));
			for (const message of [text, markdown, html]) {
				const foreign = message.replaceAll(PAGE, '').replace('abuse.ch', '');
				expect(foreign).not.toMatch(/(?<!\[):\/\/|[a-z\d]\.[a-z]{2}|\d\.\d+\.\d+\.\d|\u202E/i);
			}
			for (const message of [text, markdown]) {
				expect(message.length).toBeLessThan(3000);
				expect(message.replace(/^\*\*.*?\*\*/, '')).not.toMatch(/[<>*~]|\]\(|@\w/);
				expect(
					message
						.split('\n')
						.filter((line) => !/^(- |(\*\*)?Listed|And \d+ more|Sources|$)/.test(line)),
				).toEqual([]);
			}
			expect(markdown.replace(/`[^`\n]*`/g, '')).not.toMatch(/[`[_]/);
			expect(
				html.replace(/<\/?(p|ul|li|code|strong|a)>/g, '').replaceAll(`<a href="${PAGE}">`, ''),
			).not.toMatch(/[<>"]/);
		}),
		{ numRuns: 150 },
	);
});

test('long values are shortened so that 20 lines fit, and the rest is counted', () => {
	const hits = Array.from({ length: 23 }, (_, at) =>
		hit(`https://host-${at}.example/${'a'.repeat(500)}`, 'PaperKite', 'body.alert.url'),
	);
	for (const message of Object.values(messagesFor(hits))) {
		expect(message.match(/host-\d+/g)).toHaveLength(20);
		expect(message).toContain('And 3 more.');
	}
});
