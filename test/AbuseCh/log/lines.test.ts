import { mayHit } from '../../../nodes/AbuseCh/log/lineFilter';
import { LineSearch } from '../../../nodes/AbuseCh/log/lineSearch';
import { ListedWords } from '../../../nodes/AbuseCh/log/listedWords';
import { NO_CARRY } from '../../../nodes/AbuseCh/log/matches';
import { indicatorsByLine } from '../../../nodes/AbuseCh/log/recordIndicators';
import { LINK_SCHEMES } from '../../../nodes/shared/indicators/extract/linkSchemes';
import { TextReader } from '../../../nodes/shared/indicators/extract/scanInTurns';
import { IocIndex } from '../../../nodes/shared/indicators/match/iocIndex';
import type { Indicator } from '../../../nodes/shared/indicators/parse/classify';
import { fc } from '../../support/seeded';
import { GATEWAYS, LISTED, listedLine } from './listedLines';
import { listedIocs, proxyLines } from './proxyLog';

async function listOf(values: string[]) {
	const index = await new IocIndex<{ value: string }>(({ value }) => value).addAll(
		values.map((value) => ({ value })),
	);
	/** As widely as any option or service takes it: with subdomains, and an address for its URLs. */
	const lists = (indicator: Indicator) => {
		const { type, host = '' } = indicator;
		const wider =
			type === 'email' ? [] : type.startsWith('ip') ? index.onHost(host) : index.above(host);
		return index.covering(indicator).length + wider.length > 0;
	};
	const { phrases } = await ListedWords.of([index]);
	return { lists, filter: { mayHit: (text: string) => mayHit(phrases, text) } };
}

describe('the line filter', () => {
	test('lets through every line in which the extractor finds something listed', async () => {
		const { lists, filter } = await listOf(LISTED);
		const lines = fc.sample(listedLine, 3000);
		const [hitting, lost]: string[][] = [[], []];
		for (const line of lines) {
			const listed = [
				...indicatorsByLine({ text: line, start: 0, headers: [] }, new TextReader()).values(),
			]
				.flatMap(({ occurrences }) => occurrences.map(({ indicator }) => indicator))
				.filter(lists);
			if (listed.length === 0) continue;
			hitting.push(line);
			if (![line, ...listed.map(({ value }) => value)].every((text) => filter.mayHit(text)))
				lost.push(line);
		}
		expect(lost).toEqual([]);
		expect(hitting.length).toBeGreaterThan(lines.length / 10);
	});

	test.each(Object.entries(LINK_SCHEMES))('is tried on links of %s', (_, { host, path }) => {
		const links = Object.values(GATEWAYS).map((wrap) => new URL(wrap('https://bad.example/a')));
		const isOwn = (link: URL) =>
			(host?.test(link.hostname) ?? true) && path.test(link.pathname + link.search);
		expect(links.some(isOwn)).toBe(true);
	});

	test('passes over a proxy log with escapes and busy shared hosts, but for its hits', async () => {
		const values = listedIocs(2000).map(({ ioc }) => ioc);
		const { filter } = await listOf(values);
		const log = proxyLines(
			values.filter((value) => value.includes('://')),
			100,
		);
		const numbers = Array.from({ length: 1000 }, (_, at) => at + 1);
		expect(numbers.filter(() => filter.mayHit(log.next().value!))).toEqual(
			numbers.filter((number) => number % 100 === 0),
		);
	});

	test.each([
		'1790000000.012 C7a\t10.0.0.5\t51000\t198.19.0.7\t443\ttcp',
		'{"user":"Jürgen","image":"C:\\\\Temp\\\\run.exe","url":"https:\\/\\/ok.example\\/a?b=1\\u0026c=2"}',
		'12/26/2026 9:00:01 AM UDP Rcv 10.0.0.5 Q [0001 D NOERROR] A (3)www(2)ok(7)example(0)',
		'query: 9.0.19.198.in-addr.arpa IN PTR from [::ffff:10.0.0.5] to 2001:db9::1',
		'from=<other@mail.example> https://share.example/u/8/a.exe',
	])('passes over %s', async (line) => {
		expect((await listOf(LISTED)).filter.mayHit(line)).toBe(false);
	});
});

test('lines are counted as an editor does, wherever the pieces end', async () => {
	const { phrases } = await ListedWords.of([new Set(['bad.example'])]);
	const signs = fc.array(
		fc.constantFrom('\n', '\r', '\r\n', 'a: ', '{', ' bad.example ', '\u2028', '\f'),
	);
	await fc.assert(
		fc.asyncProperty(signs, fc.integer({ min: 1, max: 9 }), async (parts, size) => {
			const text = parts.join('');
			const search = new LineSearch('a', phrases, NO_CARRY, jest.fn());
			const hits: number[] = [];
			for (let at = 0; at < text.length + size; at += size) {
				for await (const output of search.add(text.slice(at, at + size), at >= text.length))
					if (output.kind === 'match') hits.push(output.lineNumber);
			}
			const lines = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
			expect(search.lines).toBe(lines.length);
			expect(hits).toEqual(lines.flatMap((line, at) => (line.includes('bad') ? at + 1 : [])));
		}),
		{ numRuns: 500 },
	);
});
