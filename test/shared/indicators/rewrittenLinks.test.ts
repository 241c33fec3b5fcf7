import { isRewritten, unwrapLink } from '../../../nodes/shared/indicators/extract/rewrittenLinks';
import { readCell } from '../../../nodes/shared/indicators/parse/cell';
import type { Indicator } from '../../../nodes/shared/indicators/parse/classify';
import { defang } from '../../../nodes/shared/indicators/parse/refang';
import { fc } from '../../support/seeded';
import { webLink } from './arbitraries';
import { extract, extractFromItem, valuesOf } from './extraction';
import { wrapped, WRAPPERS } from './mails';

const BAD = 'https://bad.example/a';
const read = (link: string) => [...readCell(link)][0] as Indicator;
const base64 = (text: string) => Buffer.from(text).toString('base64url');

function targets(link: string) {
	const { layers, target } = unwrapLink(read(link));
	expect(target).toBe(layers.length > 1 ? layers.at(-1) : undefined);
	return layers.slice(1).map(({ value }) => value);
}

test.each([
	[
		'https://urldefense.proofpoint.com/v1/url?u=https%3A%2F%2Fbad.example%2Fa-b_c&k=x',
		['https://bad.example/a-b_c'],
	],
	[
		'https://urldefense.proofpoint.com/v2/url?u=https-3A__bad.example_a-2Db&d=x',
		['https://bad.example/a-b'],
	],
	['https://urldefense.com/v3/__https://bad.example/a*b__;Kw!!x!y$', ['https://bad.example/a+b']],
	[
		'https://urldefense.com/v3/__https://bad.example/caf**A__;w6k!!x!y$',
		['https://bad.example/caf%C3%A9'],
	],
	[
		'https://urldefense.com/v3/__https://bad.example/caf*__;w6k!!x!y$',
		['https://bad.example/caf%C3%A9'],
	],
	[
		'https://urldefense.com/v3/__https://bad.example/**B**B__;w6nDqcOp!!x!y$',
		['https://bad.example/%C3%A9%C3%A9%C3%A9'],
	],
	[
		'https://urldefense.us/v3/__https:/bad.example/a*20b?c=1*d__;JSM!!x!y$',
		['https://bad.example/a%20b?c=1#d'],
	],
	['https://urldefense.com/v3/__https://bad.example__;!!x!y$', ['https://bad.example/']],
	[
		'https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fbad.example%2Fa&data=x',
		[BAD],
	],
	[
		'https://nam02.safelinks.protection.outlook.com/ap/w-59584e83/?url=https%3A%2F%2Fbad.example%2Fa+b%20c',
		['https://bad.example/a+b%20c'],
	],
	[
		'https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fr.example%2F%3Fq%3Dhttps%253A%252F%252Fbad.example%252Fa',
		['https://r.example/?q=https%3A%2F%2Fbad.example%2Fa', BAD],
	],
	['https://secure-web.cisco.com/1abc/https%3A%2F%2Fbad.example%2Fa', [BAD]],
	['https://x.r.eu-west-1.awstrack.me/L0/https:%2F%2Fbad.example%2Fa/1/abc', [BAD]],
	['https://x.r.eu-west-1.awstrack.me/L0/https%3A%2F%2Fbad.example%2Fa/1/abc', [BAD]],
	['https://www.google.com/amp/s/bad.example/a', [BAD]],
	['https://google.com.br/amp/bad.example/a', ['http://bad.example/a']],
	['https://www.google.com/amp/s/bad.example%2Fa', [BAD]],
	['https://www.google.de/url?q=&url=https://bad.example/a&usg=x', [BAD]],
	[
		'https://urldefense.com/v3/__https://bad.example/a,b.example__;!!x!y$',
		['https://bad.example/a,b.example'],
	],
	[
		'https://nam02.safelinks.protection.outlook.com/?url=https://bad.example/a&data=05|01|victim@corp.example|0&reserved=0',
		[BAD],
	],
	['https://cdn.ampproject.org/c/s/bad.example/a', [BAD]],
	['https://www.bing.com/ck/a?p=1&u=a1aHR0cHM6Ly9iYWQuZXhhbXBsZS9h', [BAD]],
	['https://eu-west-1.protection.sophos.com/?d=bad.example&u=aHR0cHM6Ly9iYWQuZXhhbXBsZS9h', [BAD]],
	['https://protect-eu.mimecast.com/s/abc?domain=bad.example', ['bad.example']],
	['https://url.uk.m.mimecastprotect.com/s/abc?domain=bad.example/', ['http://bad.example/']],
	...[
		'https://protect.checkpoint.com/v2/r01/___https://bad.example/a___.YzJ1Om1v',
		'https://url.avanan.click/v2/___https:/bad.example*2Fa___.YXAzOnNh',
		'https://checkpoint.url-protection.com/v1/url?o=https%3A//bad.example/a&g=NWQ3==',
		'https://mail.shop.example/CL0/https:%2F%2Fbad.example%2Fa/1/ID',
		'https://click.pstmrk.it/3s/bad.example%2Fa/ID',
		'https://bad-example.translate.goog/a?_x_tr_sl=auto',
		'https://r.search.yahoo.com/_ylt=A;_ylu=B/RV=2/RU=https%3a%2f%2fbad.example%2fa/RK=2/RS=x-',
		'https://l.facebook.com/l.php?u=https%3A%2F%2Fbad.example%2Fa%3Ffbclid%3DIwAR&h=x',
		// No scheme is known for these.
		'https://r.example/redir/redirect?x=1&url=https%3A%2F%2Fbad%2Eexample%2Fa&urlhash=x',
		'https://r.example/?to=https%253A%252F%252Fbad.example%252Fa',
		'https://r.example/?https://bad.example/a',
		'https://r.example/proxy/abc=s0#https://bad.example/a',
		'https://r.example/#/out?next=https%3A%2F%2Fbad.example%2Fa',
		'https://r.example/web/2026/https://bad.example/a',
		'https://r.example/c/1/https%3A%2F%2Fbad.example%2Fa/2',
		`https://r.example/click/${base64(BAD)}/2`,
		`https://r.example/?r=${encodeURIComponent(btoa(`${BAD}?fbclid=x`))}`,
		`https://r.example/?p=${base64(JSON.stringify({ p: `{"url":"${BAD.replaceAll('/', '\\/')}"}` }))}`,
	].map((link): [string, string[]] => [link, [BAD]]),
	[
		'https://url.avanan.click/v2/r02/___bad.example/a,b.example___.YXAz',
		['http://bad.example/a,b.example'],
	],
	[
		'https://url.avanan.click/v2/___https://r.example/?u=https://bad.example/a___.YXAz',
		[`https://r.example/?u=${BAD}`, BAD],
	],
	['https://my--bad-example.translate.goog/?a=1&_x_tr_sch=http', ['http://my-bad.example/?a=1']],
	['https://0-bcher--kva-example.translate.goog/?_x_tr_enc=0', ['https://xn--bcher-kva.example/']],
	['https://r.example/out?url=bad.example%2Fa', ['http://bad.example/a']],
	['https://r.example/?file=notes.md/a&url=index.php/a&next=%2Fhome', []],
	[`https://r.example/?token=${base64('{"iss":"https://login.example/"}')}`, []],
	['https://protect-eu.mimecast.com/s/abc', []],
	['https://www.google.com/search?q=bad.example', []],
	['https://www.google.com/url?q=setup.exe', []],
	['https://www.bing.com/ck/a?u=a1%00', []],
	['https://urldefense.com.other.example/v3/__https://bad.example/a__;!!x$', []],
])('%s leads to %j', async (link, expected) => {
	expect(targets(link)).toEqual(expected);
	expect(targets(defang(link))).toEqual(expected);
	expect(await extract(`Click <${link}>.`)).toEqual([link, ...expected]);
});

test.each([`https://r.example/?q=${BAD}`, 'urldefense.com', '192.0.2.7', 'ab'.repeat(16)])(
	'no known gateway wrote %s',
	(value) => expect([value, WRAPPERS.cisco(BAD)].map(read).map(isRewritten)).toEqual([false, true]),
);

test("a second link is a layer too, but the scheme's is the target", () => {
	const link = `https://www.google.com/url?x=${BAD}2&q=${BAD}`;
	expect(unwrapLink(read(link))).toMatchObject({
		layers: [{ value: link }, { value: BAD }, { value: `${BAD}2` }],
		target: { value: BAD },
	});
});

test('in a text, a rewritten link in the query of any URL is unwrapped', async () => {
	const inner = WRAPPERS.bing(BAD);
	const outer = `https://r.example/?to=${encodeURIComponent(inner)}`;
	expect(await extract(outer)).toEqual([outer, inner, BAD]);
});

test('any nesting of schemes gives every layer back', async () => {
	const wrappers = fc.array(fc.constantFrom(...Object.values(WRAPPERS)), {
		minLength: 1,
		maxLength: 4,
	});
	await fc.assert(
		fc.asyncProperty(webLink, wrappers, async (url, wraps) => {
			const layers = wraps.reduce((inner, wrap) => [wrap(inner[0]), ...inner], [url]);
			expect(targets(layers[0])).toEqual(layers.slice(1));
			expect((await extract(`See ${layers[0]} now`)).slice(0, layers.length)).toEqual(layers);
		}),
		{ numRuns: 600 },
	);
});

test('ten layers are read, and eleven are a failure of that link alone', async () => {
	expect(targets(wrapped(BAD, 10))).toHaveLength(10);
	const link = wrapped(BAD, 11);
	expect(() => targets(link)).toThrow('wrapped more than 10 times');
	const extraction = await extractFromItem(`a.example ${link} ${link} b.example`, Infinity);
	expect(valuesOf(extraction)).toEqual(['a.example', 'b.example']);
	expect(extraction.failures).toMatchObject([{ kind: 'input' }]);
});
