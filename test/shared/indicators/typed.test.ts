import { splitList } from '../../../nodes/shared/indicators/parse/typedList';
import { defang, refang } from '../../../nodes/shared/indicators/parse/refang';
import { isReadable, readIndicator } from '../../../nodes/shared/indicators/parse/typed';
import { fc } from '../../support/seeded';
import { indicator, noise } from './arbitraries';

const read = (typed: string) => {
	const reading = readIndicator(typed);
	return isReadable(reading) ? reading.value : `! ${reading.problem}`;
};

test.each([
	['hXXps[://]bad[.]example/Aa', 'https://bad.example/Aa', 'url'],
	['hxxp[:]//bad[.]example', 'http://bad.example/', 'url'],
	['192.0.2[.]7[:]443', '192.0.2.7:443', 'ip:port'],
	['bad(.)example', 'bad.example', 'domain'],
	['bad[dot]example', 'bad.example', 'domain'],
	['bad [DOT] example', 'bad.example', 'domain'],
	['bad[[.]]example', 'bad.example', 'domain'],
	['a[@]bad[.]example', 'a@bad.example', 'email'],
	['<mailto:A.B+c@Bad.example>', 'a.b+c@bad.example', 'email'],
	['http://[2001:db8::1]/hxxp', 'http://[2001:db8::1]/hxxp', 'url'],
	['[2001:db8::1]:443', '[2001:db8::1]:443', 'ip:port'],
	['2001:0DB8:0:0:0:0:0:1', '2001:db8::1', 'ip'],
	[' BAD.Example. ', 'bad.example', 'domain'],
	['HTTP://BAD.Example.:80/Path', 'http://bad.example/Path', 'url'],
	['https://me@bad.example/a@b', 'https://me@bad.example/a@b', 'url'],
	['bad.example/login', 'http://bad.example/login', 'url'],
	['AB'.repeat(16), 'ab'.repeat(16), 'md5'],
	['AB'.repeat(20), 'ab'.repeat(20), 'sha1'],
	['AB'.repeat(48), 'ab'.repeat(48), 'sha3_384'],
	['"bad.example"', 'bad.example', 'domain'],
	['“bad.example”', 'bad.example', 'domain'],
	['\u00A0bad.\u200Bexample\uFEFF', 'bad.example', 'domain'],
	['bücher.example', 'xn--bcher-kva.example', 'domain'],
	['bad[.]newtld', 'bad.newtld', 'domain'],
])('%j reads as %s', (typed, value, type) =>
	expect(readIndicator(typed)).toMatchObject({ value, type }),
);

test.each([
	['not an indicator', 'is not an address'],
	['setup.exe', 'not a top-level domain'],
	['192.0.2.0/24', 'a range'],
	['192.0.2.256', 'not a valid address'],
	['192.000.002.007', 'leading zeros'],
	['a'.repeat(63), '63 hexadecimal digits'],
	['bad..example', 'is not an address'],
	['http://', 'is not an address'],
])('%j is refused with its cause', (typed, cause) => expect(read(typed)).toContain(cause));

test('refanging a defanged indicator gives it back', () => {
	fc.assert(
		fc.property(
			indicator,
			(value) =>
				void expect([refang(defang(value)), read(defang(value)), read(value)]).toEqual([
					value,
					value,
					value,
				]),
		),
	);
});

test('canonical form is stable', () => {
	const typed = fc.oneof(
		noise,
		fc.tuple(indicator, noise).map((parts) => parts.join('')),
	);
	fc.assert(
		fc.property(typed, (text) => {
			const reading = readIndicator(text);
			// Defanged, since an unknown ending is accepted only so.
			if (isReadable(reading)) expect(read(defang(reading.value))).toBe(reading.value);
		}),
		{ numRuns: 5000 },
	);
});

describe('lists', () => {
	const values = [
		'https://bad.example/a,b;c',
		'192.0.2.7:443',
		'bad.example',
		'http://bad.example/',
		'ab'.repeat(16),
	];

	test.each([
		['lines', values.join('\n')],
		['CRLF, a BOM and blank rows', `\uFEFF${values.join('\r\n\r\n')}\r\n`],
		['old Mac line ends', values.join('\r')],
		['commas and blanks', `,${values.join(',,')},`],
		['commas and spaces', values.join(' , ')],
		['semicolons', values.join(';')],
		['tabs', values.join('\t')],
		['spaces', values.join('  ')],
		['quoted cells', `"${values.join('","')}"`],
		['single quotes', `'${values.join("', '")}'`],
		['quotes around it all', `"${values.join(', ')}"`],
		['rows with empty cells', values.map((value) => `${value};;`).join('\n')],
		['a JSON array', JSON.stringify(values, null, 1)],
		['a comment', `# from the report\n${values.join('\n')}`],
		['a code fence', ['```text', ...values, '```'].join('\n')],
		['defanged', values.map(defang).join(',')],
	])('as %s', (_, text) => expect([...splitList(text)].map(read)).toEqual(values));

	test('any separator gives the same indicators', () => {
		const separator = fc.constantFrom(',', ';', ', ', '\n', '\r\n', ' ', '\t', ',,', ' | ');
		fc.assert(
			fc.property(
				fc.array(indicator),
				separator,
				(list, between) => void expect([...splitList(list.join(between))].map(read)).toEqual(list),
			),
		);
	});

	test('a phrase is one bad entry', () =>
		expect([...splitList('not an indicator, bad.example')]).toEqual([
			'not an indicator',
			'bad.example',
		]));
});

test.each('com uk za ck xn--p1ai zip arpa onion corp home localdomain intranet'.split(' '))(
	'.%s is a known ending',
	(ending) => expect(read(`a.b.${ending}`)).toBe(`a.b.${ending}`),
);
