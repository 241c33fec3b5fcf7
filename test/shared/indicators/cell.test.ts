import { createHash } from 'node:crypto';

import { readCell, readList } from '../../../nodes/shared/indicators/parse/cell';
import { classify, isPlaceholderHash } from '../../../nodes/shared/indicators/parse/classify';
import { isReadable, readIndicator } from '../../../nodes/shared/indicators/parse/typed';
import { fc } from '../../support/seeded';
import { indicator, noise } from './arbitraries';
import { HEX32, MD5, SHA1, SHA256 } from './extraction';

const shown = (readings: ReturnType<typeof readCell>) =>
	[...readings].map((reading) => (isReadable(reading) ? reading.value : `! ${reading.problem}`));

test.each([
	[`MD5=${MD5},SHA256=${SHA256},IMPHASH=${HEX32}`, [MD5, SHA256]],
	[`IMPHASH=${HEX32},SHA1=${SHA1.toUpperCase()}`, [SHA1]],
	[`sha256:${SHA256}`, [SHA256]],
	[`SHA-256: ${SHA256}`, [SHA256]],
	['type:  5 cdn.example;::ffff:192.0.2.7;', ['cdn.example', '192.0.2.7']],
	[
		'type:  5 a.example;type:  16 v=spf1 -all;type:  5 b.example;2001:db8::1;',
		['a.example', 'b.example', '2001:db8::1'],
	],
	['*.bad.example', ['bad.example']],
	['.bad.example, *[.]b[.]example', ['bad.example', 'b.example']],
	['Help Desk <a@bad.example>', ['a@bad.example']],
	[
		'"Doe, J. (bank.example)" <a@bad.example>, Bob<b@bad.example>; c@bad.example (Carl)',
		['a@bad.example', 'b@bad.example', 'c@bad.example'],
	],
	['Doe, John <a@bad.example>', ['a@bad.example']],
	['=?UTF-8?B?SGk=?= <a@bad.example>', ['a@bad.example']],
	['a.example <b@bad.example>', ['a.example', 'b@bad.example']],
	['https://bad.example/my file.exe', ['https://bad.example/my%20file.exe']],
	['hxxps://bad[.]example/my new file.zip', ['https://bad.example/my%20new%20file.zip']],
	['https://bad.example/a b.example', ['https://bad.example/a', 'b.example']],
	['https://bad.example/a b[.]zip', ['https://bad.example/a', 'b.zip']],
	['-a.bad.example', ['-a.bad.example']],
	['http://a-.bad.example/x', ['http://a-.bad.example/x']],
	['(3)bad(7)example(0)', ['bad.example']],
	['2001:db8:1:2:3:4:5:6:8443', ['[2001:db8:1:2:3:4:5:6]:8443']],
	['192.000.002.010', ['192.0.2.10']],
	[
		'192.0.2.7#53 192.0.2.8.443 192.0.2.9/32 [IPv6:2001:db8::1]',
		['192.0.2.7:53', '192.0.2.8:443', '192.0.2.9', '2001:db8::1'],
	],
	['http://bad\\.example/a', ['http://bad.example/a']],
	['hxxp://bad dot example/a', ['http://bad.example/a']],
	['["a.example"]', ['a.example']],
	[' \n\t', []],
])('%j holds %j', (text, expected) => {
	expect(shown(readCell(text))).toEqual(expected);
	expect(shown(readList(text))).toEqual(expected);
});

test.each([
	['-', 'missing value'],
	['N/A', 'missing value'],
	['(empty)', 'missing value'],
	['DESKTOP-7Q2', 'needs a dot'],
	['0'.repeat(64), 'all zeros'],
	[`MD5=${'0'.repeat(32)}`, 'all zeros'],
	[`IMPHASH=${HEX32}`, 'not of a file'],
	[`ja3=${HEX32}`, 'not the hash of a file'],
	['a'.repeat(33), '33 hexadecimal digits'],
	['*.com', 'is not an address'],
	['192.0.2.0/24', 'a range'],
])('%j is unreadable', (text, problem) =>
	expect(shown(readCell(text))).toEqual([expect.stringContaining(problem)]),
);

test('a field that is one URL stays whole, where typing is split', () => {
	expect(shown(readCell('https://a.example/x,b.example'))).toEqual([
		'https://a.example/x,b.example',
	]);
	expect(shown(readList('https://a.example/x,b.example'))).toEqual([
		'https://a.example/x',
		'b.example',
	]);
	expect(shown(readCell('https://a.example/my files'))).toEqual(['https://a.example/my%20files']);
	expect(shown(readList('https://a.example/x malware'))).toEqual([
		'https://a.example/x',
		expect.stringContaining('!'),
	]);
});

test.each([
	'*.bad.example',
	'-a.bad.example',
	`sha256:${SHA256}`,
	'A <a@bad.example>',
	'https://bad.example/a b.exe',
])('%s is not taken where values are published', (text) =>
	expect([classify(text), isReadable(readIndicator(text))]).toEqual([undefined, false]),
);

test.each([',', ', ', ' ', '\n', '","'])('a long list with %j loses nothing', (between) => {
	const values = Array.from({ length: 3000 }, (_, at) => `https://h${at}.example/a`);
	const list = values.join(between);
	expect(shown(readCell(between === '","' ? `["${list}"]` : list))).toEqual(values);
});

test('any list of indicators is read as it is', () => {
	fc.assert(
		fc.property(
			fc.array(indicator),
			fc.constantFrom(', ', ' ', '\n', '\t', '; '),
			(list, between) => {
				expect(shown(readCell(list.join(between)))).toEqual(list);
			},
		),
	);
});

test('no text makes it throw', () => {
	fc.assert(
		fc.property(noise, (text) => {
			for (const reading of readCell(text)) {
				if (isReadable(reading)) expect(reading.value).not.toMatch(/\s/);
				else expect(reading.problem).not.toBe('');
			}
		}),
		{ numRuns: 1000 },
	);
});

test.each(['md5', 'sha1', 'sha256', 'sha3-384'])('the placeholders of %s', (algorithm) => {
	const digest = (content: string) => createHash(algorithm).update(content).digest('hex');
	const hashes = [digest('').toUpperCase(), '0'.repeat(digest('').length), digest('a')];
	expect(hashes.map(isPlaceholderHash)).toEqual([true, true, false]);
});
