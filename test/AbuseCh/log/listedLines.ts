import { defang } from '../../../nodes/shared/indicators/parse/refang';
import { hashOf } from '../../support/sandbox/records';
import { fc } from '../../support/seeded';
import { WRAPPERS } from '../../shared/indicators/mails';

// Lines that hold a listed value in the notations of logs, in any mix and with some damage.

const HASHES = ['md5', 'sha1', 'sha256'].map((algorithm) => hashOf(algorithm, 'listed'));
const SHARED = 'https://share.example';

export const LISTED = [
	...['bad.example', 'at.dot.example', 'a-b.c2.example', 'xn--mller-kva.example'],
	...['192.0.2.7:443', '198.51.100.0:80', '[2001:db8:0:5::c000:207]:443', 'http://203.0.113.9/i'],
	...[`${SHARED}/u/7/a.exe`, `${SHARED}/get?id=9&x=a%2Fb`, `${SHARED}/caf%C3%A9%20x.zip`],
	...['first.last+a@mail.example', ...HASHES],
];

const HOSTS = [
	...['bad.example', 'x.y.bad.example', 'at.dot.example', 'a-b.c2.example', 'müller.example'],
	...[
		'ｂａｄ.example',
		'bad。example',
		'b%61d.example',
		'm%C3%BCller.example',
		'ba\u00ADd.example',
	],
	...[
		'192.0.2.7',
		'3221225991',
		'0xc0.0.2.7',
		'0300.0.2.07',
		'192.519',
		'0xC0000207',
		'203.0.113.9',
	],
	...['[::ffff:192.0.2.7]', '[::ffff:c000:207]', '[0:0:0:0:0:FFFF:c633:6400]', '198.51.100.0'],
	...['[2001:db8:0:5::c000:207]', '[2001:0DB8::5:0:0:192.0.2.7]', '[2001:db8:0:5:0:0:c000:0207]'],
];

const VALUES = [
	...HOSTS.flatMap((host) => [host.replace(/[[\]]/g, ''), `${host}:443`, `https://${host}/a`]),
	...['192.000.002.007', '7.2.0.192.in-addr.arpa', '192.0.2.7.443', 'root@192.0.2.7'],
	...['(3)bad(7)example(0)', '(1)x(3)bad[C00C](7)example(0)', 'https://u:p@3221225991/'],
	...['/u/7/a.exe', '/u/x/../7/./a.exe#b', '/u/%37/a%2Eexe', '/get?id=9&x=a%2fb', '/café%20x.zip']
		.concat('/get?id=9&fbclid=1&x=a%2Fb')
		.flatMap((path) => [SHARED + path, `uri=${path} method=GET host=share.example`]),
	...['First.Last+a@mail.example', 'first.last+a AT mail DOT example'],
	...HASHES.flatMap((hash) => [hash, `${hash}.exe`, `https://scan.example/file/${hash}`]),
];

const base64 = (text: string) => Buffer.from(text).toString('base64url');
const hex = (sign: string, width: number) => sign.charCodeAt(0).toString(16).padStart(width, '0');
const bare = (link: string) => link.replace(/^\w+:\/\//, '');
const withLink = (prefix: string) => (link: string) => prefix + encodeURIComponent(link);

export const GATEWAYS: Record<string, (link: string) => string> = {
	...WRAPPERS,
	checkPointV1: withLink('https://checkpoint.url-protection.com/v1/url?o='),
	...Object.fromEntries(
		['protect.checkpoint.com', 'url.avanan.click', 'avanan.url-protection.com'].map((host) => [
			host,
			(link: string) => `https://${host}/v2/r01/___${link.replaceAll('/', '*2F')}___.TOKEN`,
		]),
	),
	mimecast: (link) => withLink('https://protect-eu.mimecast.com/s/a?domain=')(bare(link)),
	postmark: (link) => withLink('https://click.pstmrk.it/3s/')(bare(link)),
	yahoo: withLink('https://r.search.yahoo.com/a/RU='),
	googleTranslate: (link) =>
		link.replace(
			/(?<=:\/\/)[^/]+/,
			(host) => `${host.replaceAll('-', '--').replaceAll('.', '-')}.translate.goog`,
		),
};

const escaping = (signs: RegExp, escape: (sign: string) => string) => (text: string) =>
	text.replace(signs, escape);

const NOTATIONS: Array<(text: string) => string> = [
	(text) => text.toUpperCase(),
	defang,
	...['(.)', '{.}', '[dot]', ' (dot) ', ' dot ', '\\.', '[.', '&period;', '.<wbr>', '.\u200B'].map(
		(dot) => escaping(/\./g, () => dot),
	),
	...['[://]', ':/', ':\\\\', '//', ':// ', ':\\/\\/'].map((slashes) =>
		escaping(/:\/\//, () => slashes),
	),
	escaping(/[a2]/, (sign) => `\u200B${sign}`),
	escaping(/@/, () => '[at]'),
	encodeURIComponent,
	escaping(/[./:]/g, (sign) => `%${hex(sign, 2)}`),
	escaping(/[./:]/g, (sign) => `\\x${hex(sign, 2)}`),
	escaping(/[.a2é]/g, (sign) => `&#${sign.charCodeAt(0)};`),
	escaping(/ü/g, () => '&uuml;'),
	(text) => JSON.stringify({ a: `x\n${text}\t` }),
	(text) => `{"a":"${text.replace(/[.:e2ü]/g, (sign) => `\\u${hex(sign, 4)}`)}"}`,
	(text) => `<a href="${text.replace(/e/, '\te')}">`,
	(text) => `=?utf-8?B?${Buffer.from(text).toString('base64')}?=`,
	withLink('https://r.example/?url='),
	(text) => `https://r.example/c/${base64(text)}`,
	(text) => `https://r.example/?t=${base64(JSON.stringify({ url: text }))}`,
];

const SURROUNDINGS = [
	...' \t,;|"\'()[]<>=/\\.:-_@&#%',
	...['', '%20', '%25', '%41', '\\n', '\\t', '#011', '\\x22', '\\u0022', '&quot;', '&#32', '...'],
	...[
		'x',
		'0',
		'é',
		'。',
		'\u200B',
		'C:\\x;',
		'"a":"',
		'msg="',
		'CEF:0|',
		'http://',
		' dst=',
		' dpt=443',
	],
];

const around = fc
	.array(fc.constantFrom(...SURROUNDINGS), { maxLength: 3 })
	.map((all) => all.join(''));

export const listedLine = fc
	.tuple(
		fc.constantFrom(...VALUES),
		fc.array(fc.constantFrom(...NOTATIONS, ...Object.values(GATEWAYS)), { maxLength: 3 }),
		fc.tuple(around, around),
		fc.option(fc.tuple(fc.nat(), fc.constantFrom(...SURROUNDINGS)), { freq: 2 }),
	)
	.map(([value, notations, [before, after], damage]) => {
		const text = notations.reduce((written, write) => write(written), value);
		const at = damage ? damage[0] % text.length : 0;
		return before + text.slice(0, at) + (damage?.[1] ?? '') + text.slice(at) + after;
	});
