import { zipOf } from '../support/fixtures/documents';
import { MARKER, MARKER_RULE, own, publish, scanLocally } from '../Yaraify/yara/scanLocally';

jest.setTimeout(180_000);

const ENDLESS = 'for all i in (0..0x7fffffffffffff) : (i >= 0)';

test('a public rule that never ends is skipped, and the others match', async () => {
	publish({ 'endless.yar': `rule endless { condition: ${ENDLESS} }`, 'good.yar': MARKER_RULE });
	expect(await scanLocally(MARKER)).toMatchObject({
		yara_matches: ['marker'],
		rules_loaded: 1,
		rules_skipped: 1,
		summary: expect.stringContaining('1 public rule could not be run'),
	});
});

/** Each of its strings is found a million times in a run of `a`, and every place is remembered. */
const strings = Array.from({ length: 100 }, (_, at) => `$a${at} = "${'a'.repeat(4 + at)}"`);

test.each([
	['slow', `rule slow { condition: uint8(0) == 0x61 and ${ENDLESS} }`],
	['greedy', `rule greedy { strings: ${strings.join(' ')} condition: for all of them : (# == 7) }`],
])('a rule that is %s on one file costs only that file', async (_, rule) => {
	const files = { before: MARKER, costly: 'a'.repeat(1_100_000), after: `${MARKER}!` };
	const zip = zipOf(files);
	expect(await scanLocally(zip, own(`${rule} ${MARKER_RULE}`))).toMatchObject({
		matches: [{ found_in: 'file > before' }, { found_in: 'file > after' }],
		complete: false,
		unchecked: [{ name: 'file > costly', reason: 'too_large' }],
	});
});

test('a timeout is not "nothing matched", and the next scan works', async () => {
	expect(await scanLocally(MARKER, own(`rule endless { condition: ${ENDLESS} }`))).toMatchObject({
		matched: null,
		complete: false,
		unchecked: [{ name: 'file', reason: 'too_large' }],
		summary: 'The scan is incomplete: 1 part could not be checked.',
	});
	expect((await scanLocally(MARKER, own())).matched).toBe(true);
});

describe('a rule that the compiler cannot finish', () => {
	const long = `"${'x'.repeat(200)}"`;
	const patterns = Array.from(
		{ length: 30_000 },
		(_, at) => `$a${at} = ${long.replace('x', `${at}`)} xor ascii wide`,
	);
	const huge = `rule huge { strings: ${patterns.join('\n')} condition: any of them }`;

	test('is skipped if it is public', async () => {
		publish({ 'a.yar': huge, 'good.yar': MARKER_RULE });
		expect(await scanLocally(MARKER)).toMatchObject({ yara_matches: ['marker'], rules_skipped: 1 });
	});

	test("is an error if it is the user's", async () => {
		await expect(scanLocally(MARKER, own(huge))).rejects.toThrow('ran out of time or memory');
	});
});
