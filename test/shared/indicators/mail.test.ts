import { createHash } from 'node:crypto';

import { extractFromFiles } from '../../../nodes/shared/files/extractFromFiles';
import { fc } from '../../support/seeded';
import { inputFile, uuencoded } from '../files/inputs';
import { noise, webLink } from './arbitraries';
import { extract, extractFromItem, placesOf, valuesOf } from './extraction';
import {
	attachedMail,
	attachment,
	encodedWord,
	htmlPart,
	mail,
	multipart,
	part,
	textPart,
	WRAPPERS,
} from './mails';

const BAD = 'https://bad.example/a';
const SENDER = 'sender@mail.example';
const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
/** Without the hashes of mails, and with places that start inside the outer one. */
async function extractFromMail(content: Buffer, limit: number) {
	const found = await extractFromFiles([inputFile('', content)], { limit: limit + 1 });
	const isMail = (place: string) =>
		found.occurrences.some(({ foundIn }) =>
			[`${place} > from`, `${place} > text`].some((part) => foundIn.includes(part)),
		);
	const occurrences = found.occurrences.filter(
		({ isFile, foundIn: [place] }) => !isFile || (place && !isMail(place)),
	);
	return { ...found, occurrences };
}
const places = async (content: Buffer) => placesOf(await extractFromMail(content, Infinity));
async function valuesInPaste(text: string) {
	const files: Array<ReturnType<typeof inputFile>> = [];
	const onAttachment = (name: string, content: Buffer) => files.push(inputFile(name, content));
	const inText = await extractFromItem(text, Infinity, { onAttachment });
	const values = [inText, await extractFromFiles(files, { limit: Infinity })].flatMap(valuesOf);
	return [...new Set(values)].filter((value) => value !== sha256(phish));
}
const nested = (depth: number): Buffer =>
	mail(depth === 0 ? textPart(BAD) : multipart([attachedMail(nested(depth - 1))]));

const phish = mail(
	multipart([htmlPart(`<a href="${BAD}">Pay</a>`, 'base64'), attachment('invoice.doc', 'macro')]),
	{ From: 'a@bad.example' },
);
const inPhish = (name: string) => ({
	'a@bad.example': [`${name} > from`],
	[BAD]: [`${name} > html`],
	[sha256('macro')]: [`${name} > invoice.doc`],
});

describe.each<[string, Buffer, Record<string, string[]>]>([
	[
		'a soft break in a host',
		mail(
			'Content-Transfer-Encoding: quoted-printable\r\n\r\nSee https://bad.exa=\r\nmple/a?x=3D1\r\n',
		),
		{ [`${BAD}?x=1`]: ['text'] },
	],
	['base64 HTML alone', mail(htmlPart(`<a href="${BAD}">x</a>`, 'base64')), { [BAD]: ['html'] }],
	[
		'an encoded subject',
		mail(textPart('Hi'), { Subject: encodedWord('Über bad.example') }),
		{ 'bad.example': ['subject'] },
	],
	[
		'a name split over encoded words',
		mail(textPart('Hi'), { Subject: `${encodedWord('bad.exa')}\r\n ${encodedWord('mple', 'Q')}` }),
		{ 'bad.example': ['subject'] },
	],
	[
		'a link that shows another',
		mail(
			htmlPart(
				`<html xmlns="http://w3.example/x"><a href="${BAD}">https://bank.example/login</a>`,
				'base64',
			),
		),
		{ [BAD]: ['html'], 'https://bank.example/login': ['html'] },
	],
	[
		'alternatives with a rewritten link',
		mail(
			multipart(
				[
					textPart(BAD, 'base64'),
					htmlPart(
						`<a href="${WRAPPERS.safeLinks(BAD).replaceAll('&', '&amp;')}">`,
						'quoted-printable',
					),
				],
				'alternative',
			),
		),
		{ [BAD]: ['text', 'html'], [WRAPPERS.safeLinks(BAD)]: ['html'] },
	],
	[
		'text and HTML side by side',
		mail(multipart([textPart('a.example'), htmlPart('<p>b.example</p>'), textPart('c.example')])),
		{ 'a.example': ['text'], 'b.example': ['html'], 'c.example': ['text'] },
	],
	[
		'UTF-16',
		mail(part('text/plain; charset=utf-16le', Buffer.from(BAD, 'utf16le'), 'base64')),
		{ [BAD]: ['text'] },
	],
	[
		'UTF-7',
		mail(part('text/plain; charset=utf-7', 'https://bad+AC4-example/a', 'base64')),
		{ [BAD]: ['text'] },
	],
	[
		'ISO-2022-JP',
		mail(
			part('text/plain; charset=iso-2022-jp', `\x1B$B$3$A$i\x1B(B${BAD}\x1B$B$X\x1B(B`, 'base64'),
		),
		{ [BAD]: ['text'] },
	],
	[
		'an unknown charset',
		mail(part('text/plain; charset=x-new', BAD, 'base64')),
		{ [BAD]: ['text'] },
	],
	[
		'flowed text',
		mail(part('text/plain; format=flowed; delsp=yes', 'https://bad.exa \r\nmple/a', 'base64')),
		{ [BAD]: ['text'] },
	],
	[
		'named and numbered references',
		mail(
			htmlPart('<a href="https://m&uuml;ller.example/">x</a> https://c&#156;ur.example/', 'base64'),
		),
		{ 'https://xn--mller-kva.example/': ['html'], 'https://xn--cur-fya.example/': ['html'] },
	],
	[
		'a link relative to a base',
		mail(htmlPart('<base href="https://bad.example/"><a href="/a">x</a>', 'base64')),
		{ [BAD]: ['html'], 'https://bad.example/': ['html'] },
	],
	...[...').*'].map((sign): [string, Buffer, Record<string, string[]>] => [
		`a quoted link that ends in ${sign}`,
		mail(htmlPart(`<a href="${BAD}${sign}">x</a>`, 'base64')),
		{ [BAD + sign]: ['html'] },
	]),
	[
		'a link with a space in brackets',
		mail(textPart(`Pay <${BAD} b> or <${BAD}2 (old)>`, 'base64')),
		{ [`${BAD}%20b`]: ['text'], [`${BAD}2`]: ['text'] },
	],
	[
		'a reported mail',
		mail(multipart([textPart('Is this real?'), attachedMail(phish, 'report.eml')])),
		inPhish('report.eml'),
	],
	[
		'a reported mail without a name',
		mail(multipart([attachedMail(phish)])),
		inPhish('attached mail'),
	],
	[
		'a mail attached as a file',
		mail(multipart([attachment('Report.EML', phish)])),
		inPhish('Report.EML'),
	],
	[
		'files, one empty and one no mail',
		mail(
			multipart([
				attachment('a.zip', 'zip'),
				attachment('empty.txt', ''),
				attachment('b.eml', 'MZ'),
			]),
		),
		{ [sha256('zip')]: ['a.zip'], [sha256('MZ')]: ['b.eml'] },
	],
])('%s', (_, content, expected) => {
	test('as a file', async () =>
		expect(await places(content)).toEqual({ [SENDER]: ['from'], ...expected }));

	test.each(['\r\n', '\n', '\r'])('pasted between notes, with %j', async (lineEnd) => {
		const text = `From first.example:\n\n${content}\n\nSee last.example`.replace(/\r?\n/g, lineEnd);
		const others = ['first.example', SENDER, 'victim@corp.example', 'last.example'];
		expect((await valuesInPaste(text)).sort()).toEqual(
			[...others, ...Object.keys(expected)].sort(),
		);
	});
});

const misdeclared = (parts: string[]) => multipart(parts).replace(/boundary=".*"/, 'boundary=X');
const invitation =
	`BEGIN:VCALENDAR\nUID:1@mx.example\nATTENDEE:mailto:b@corp.example\nDESCRIPTION:Join\\nhttps://bad.exa\n mple/a\\, now\n`.replaceAll(
		'\n',
		'\r\n',
	);

test.each<[string, string, Record<string, string[]>]>([
	[
		'a boundary that never occurs',
		misdeclared([textPart(`victim@corp.example ${BAD}`), htmlPart('b.example', 'base64')]),
		{ [BAD]: ['text'], 'b.example': ['html'] },
	],
	['the same in a part', multipart([misdeclared([textPart(BAD)])]), { [BAD]: ['text'] }],
	[
		'an invitation',
		part('text/calendar; method=REQUEST', invitation, 'base64'),
		{ [BAD]: ['text', 'attachment'], [sha256(invitation)]: ['attachment'] },
	],
	[
		'a body of another type',
		part('text/x-amp-html', BAD, 'base64'),
		{ [BAD]: ['text', 'attachment'], [sha256(BAD)]: ['attachment'] },
	],
	[
		'a text with a file name',
		part('text/plain; name="a.vbs"', BAD, 'base64'),
		{ [BAD]: ['text', 'a.vbs'], [sha256(BAD)]: ['a.vbs'] },
	],
	[
		'an attached invitation',
		multipart([attachment('a.ics', invitation, 'text/calendar')]),
		{ [BAD]: ['a.ics'], [sha256(invitation)]: ['a.ics'] },
	],
	[
		'a uuencoded file',
		textPart(`a.example\r\n${uuencoded('a.js', BAD)}c.example`),
		{ 'a.example': ['text'], [sha256(BAD)]: ['a.js'], [BAD]: ['a.js'], 'c.example': ['text'] },
	],
	[
		'a part in x-uuencode',
		`Content-Type: application/x-sh\r\nContent-Transfer-Encoding: x-uuencode\r\n\r\n${uuencoded('a.sh', BAD)}`,
		{ [sha256(BAD)]: ['a.sh'], [BAD]: ['a.sh'] },
	],
	[
		'a body without a blank line before it',
		`${BAD}\r\nSee b.example`,
		{ [BAD]: ['text'], 'b.example': ['text'] },
	],
	['text after the last part', `${multipart([textPart('Hi')])}${BAD}`, { [BAD]: ['text'] }],
	...['X.Y: 1\r\nSubject: Hi', 'Date: Mon, 5 Jan 2026 10:00:00 +0000'].map(
		(header): [string, string, Record<string, string[]>] => [
			`an attached mail that opens with ${header.slice(0, 4)}`,
			multipart([attachedMail(`${header}\r\n${textPart(BAD, 'base64')}`)]),
			{ [BAD]: ['attached mail > text'] },
		],
	),
])('%s is read', async (_, body, expected) =>
	expect(await places(mail(body))).toEqual({ [SENDER]: ['from'], ...expected }),
);

test('senders are read, and recipients nowhere', async () => {
	const content = mail(textPart('Dear Victim@corp.example, write to c@bad.example'), {
		From: '"boss@corp.example" <A@Bad.example>',
		'Reply-To': 'Team: b@bad.example, a@bad.example;',
		'Return-Path': `<${'x'.repeat(70)}@bounce.example>`,
		Cc: 'other@corp.example',
		Received: 'from mx.corp.example (192.0.2.1)',
	});
	expect(await places(content)).toEqual({
		'a@bad.example': ['from', 'reply-to'],
		'b@bad.example': ['reply-to'],
		'bounce.example': ['return-path'],
		'c@bad.example': ['text'],
	});
});

test.each<[Record<string, string>, Record<string, string[]>]>([
	[{ Cc: `"x" <${BAD}>` }, { [SENDER]: ['from'], [BAD]: ['text'] }],
	[{ From: `"${BAD}" <${SENDER}>` }, { [SENDER]: ['from'], [BAD]: ['from', 'text'] }],
	[{ From: encodedWord(`Bank <${SENDER}>`) }, { [SENDER]: ['from'], [BAD]: ['text'] }],
	[
		{ From: `${encodedWord('<boss@corp.example>')} <${SENDER}>` },
		{ [SENDER]: ['from'], [BAD]: ['text'] },
	],
	[{ From: `${SENDER} (boss@corp.example)` }, { [SENDER]: ['from'], [BAD]: ['text'] }],
	[{ From: `"Desk, \\"<boss@corp.example>" <${SENDER}>` }, { [SENDER]: ['from'], [BAD]: ['text'] }],
])('the headers %j', async (headers, expected) =>
	expect(await places(mail(textPart(BAD), headers))).toEqual(expected),
);

test('a To header of 1.7 MB still hides its addresses', async () => {
	const To = Array.from({ length: 75_000 }, (_, at) => `u${at}@corp.example`).join(',\r\n ');
	const content = mail(textPart(`u74999@corp.example ${BAD}`), { To });
	expect(await places(content)).toEqual({ [SENDER]: ['from'], [BAD]: ['text'] });
});

test.each<[string, (source: string) => Buffer]>([
	['with LF', (source) => Buffer.from(source.replaceAll('\r', ''))],
	['with lone CRs', (source) => Buffer.from(source.replaceAll('\n', ''))],
	['with doubled CRs', (source) => Buffer.from(source.replaceAll('\r', '\r\r'))],
	['in UTF-16', (source) => Buffer.from(`\uFEFF${source}`, 'utf16le')],
	['in big-endian UTF-16', (source) => Buffer.from(`\uFEFF${source}`, 'utf16le').swap16()],
])('a mail may be saved %s', async (_, saved) =>
	expect(await places(saved(String(phish)))).toEqual(await places(phish)),
);

test('an attachment that is not read is named, and no error', async () => {
	const content = mail(multipart([attachment('a.rar', 'Rar!\x1A\x07\x00')]));
	expect(await extractFromMail(content, Infinity)).toMatchObject({
		unchecked: [{ name: 'a.rar', reason: 'damaged' }],
	});
});

test.each([
	'\uFEFF',
	'\r\n\r\n',
	'From a@mbox.example Mon Jan  5 10:00:00 2026\n',
	'EHLO mx.corp.example\r\nMAIL FROM:<>\r\nRCPT TO:<victim@corp.example>\r\nDATA\r\n',
	'Here is the mail that I got\n',
	'Note: this came today.\n\n',
])('a mail may open with %j', async (opening) =>
	expect(await places(Buffer.from(opening + phish))).toEqual(await places(phish)),
);

test('it stops at the limit', async () =>
	expect(valuesOf(await extractFromMail(phish, 2))).toEqual(['a@bad.example', BAD]));

test('mails are read ten deep', async () => expect(await places(nested(10))).toHaveProperty([BAD]));

test.each([
	['is over ten deep', () => nested(11)],
	['has over 10,000 parts', () => mail(multipart(Array(10_001).fill('')))],
])('a mail that %s is unchecked', async (_, content) =>
	expect(await extractFromMail(content(), Infinity)).toMatchObject({
		unchecked: [{ reason: 'too_large' }],
	}),
);

test('a link in any encoding comes back, from a file and from a paste', async () => {
	const encoding = fc.constantFrom('8bit', 'quoted-printable', 'base64');
	await fc.assert(
		fc.asyncProperty(
			webLink,
			encoding,
			fc.nat(80),
			fc.constantFrom('B', 'Q'),
			async (url, transfer, indent, word) => {
				const body = textPart(`${'é'.repeat(indent)} ${url}`, transfer);
				const content = mail(body, { To: undefined, Subject: encodedWord(`${url}2`, word) });
				const expected = [SENDER, `${url}2`, url];
				expect(valuesOf(await extractFromMail(content, Infinity))).toEqual(expected);
				expect(await extract(String(content))).toEqual(expected);
			},
		),
		{ numRuns: 80 },
	);
});

test('no damage makes it throw', async () => {
	const source = String(mail(multipart([attachedMail(phish)])));
	await fc.assert(
		fc.asyncProperty(fc.nat(source.length), fc.nat(60), noise, async (at, length, text) => {
			const damaged = source.slice(0, at) + text + source.slice(at + length);
			expect(await extractFromMail(Buffer.from(damaged), Infinity)).toMatchObject({ failures: [] });
			expect(await extract(`first.example\n${damaged}`)).toContain('first.example');
		}),
		{ numRuns: 100 },
	);
});
