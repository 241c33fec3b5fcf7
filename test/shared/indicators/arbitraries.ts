import { fc } from '../../support/seeded';

const label = fc
	.stringMatching(/^[a-z0-9]([a-z0-9-]{0,6}[a-z0-9])?$/)
	.filter((text) => !text.includes('--'));
const domain = fc
	.tuple(
		fc.array(label, { minLength: 1, maxLength: 3 }),
		fc.constantFrom('example', 'test', 'invalid'),
	)
	.map(([labels, ending]) => [...labels, ending].join('.'));
const ipv4 = fc
	.tuple(fc.constantFrom('192.0.2', '198.51.100', '203.0.113'), fc.nat(255))
	.map((parts) => parts.join('.'));
const ipv6 = fc.integer({ min: 1, max: 0xffff }).map((group) => `2001:db8::${group.toString(16)}`);
const port = fc.integer({ min: 1, max: 65535 });
const host = fc.oneof(
	domain,
	ipv4,
	ipv6.map((address) => `[${address}]`),
);
const path = fc.stringMatching(/^([A-Za-z0-9_~=&-]{1,6}[/.,?]){0,3}[A-Z]$/);

/** Canonical indicators of every type. */
export const indicator = fc.oneof(
	domain,
	ipv4,
	ipv6,
	fc.tuple(ipv4, port).map((parts) => parts.join(':')),
	fc.tuple(ipv6, port).map(([address, number]) => `[${address}]:${number}`),
	fc
		.tuple(fc.constantFrom('http', 'https', 'ftp'), host, path)
		.map(([scheme, name, rest]) => `${scheme}://${name}/${rest}`),
	fc.tuple(label, domain).map((parts) => parts.join('@')),
	fc.constantFrom(32, 40, 64, 96).chain((length) =>
		fc.string({
			unit: fc.constantFrom(...'0123456789abcdef'),
			minLength: length,
			maxLength: length,
		}),
	),
);

const pieces = [
	'http://',
	'hxxps',
	'[.]',
	'(dot)',
	'[at]',
	'[/]',
	'[://]',
	'bad',
	'.example',
	'.com',
	'192.0.2.1',
	'::',
	'db8',
	'&amp;',
	'&#46;',
	'%2e',
	'xn--',
	'ü',
	'例',
	' dot ',
	'(3)',
	'(0)',
	'\\x22',
	'&#x110000;',
	'<a href="',
	'=?utf-8?b?',
	'?=',
	'https://urldefense.com/v3/__',
	'__;',
	'**A',
	'https://www.google.com/url?q=',
	'\nContent-Transfer-Encoding: base64\n\n',
	'。',
	'\uE000',
	'\uD800',
	'a'.repeat(32),
	...'.:/\\@[]()"\'<>,;#?-_% \n1',
];

/** Text made of the pieces that indicators and their disguises are made of. */
export const noise = fc.oneof(
	fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14, size: 'max' }),
	fc.string({ unit: 'binary' }),
);

/** Canonical web links, with the signs that gateways have to escape. */
export const webLink = fc
	.tuple(
		fc.constantFrom('http', 'https'),
		fc.oneof(domain, ipv4),
		fc.stringMatching(/^([A-Za-z0-9_~+*=&-]{1,6}(\/|\.|\?|%20|%C3%A9)){0,3}[A-Z](#[A-Z])?$/),
	)
	.map(([scheme, name, rest]) => `${scheme}://${name}/${rest}`);
