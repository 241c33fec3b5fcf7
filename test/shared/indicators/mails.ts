// Builders of mails and of rewritten links. They share no code with what reads them.

export type Encoding = '8bit' | 'quoted-printable' | 'base64';

const CRLF = '\r\n';
const hex = (byte: number) => byte.toString(16).toUpperCase().padStart(2, '0');

export function base64Lines(content: string | Buffer) {
	return Buffer.from(content)
		.toString('base64')
		.replace(/.{76}(?=.)/g, `$&${CRLF}`);
}

/** With a soft break after every `width` characters. */
export function quotedPrintable(content: string | Buffer, width = 72) {
	const signs = [...Buffer.from(content)].map((byte) =>
		byte > 32 && byte < 127 && byte !== 61 ? String.fromCharCode(byte) : `=${hex(byte)}`,
	);
	return signs.map((sign, at) => (at > 0 && at % width === 0 ? `=${CRLF}${sign}` : sign)).join('');
}

export function encodedWord(text: string, encoding: 'B' | 'Q' = 'B') {
	const bytes = Buffer.from(text);
	const encoded =
		encoding === 'B'
			? bytes.toString('base64')
			: [...bytes].map((byte) => `=${hex(byte)}`).join('');
	return `=?UTF-8?${encoding}?${encoded}?=`;
}

/** A MIME part: its headers, a blank line and its body. */
export function part(
	type: string,
	content: string | Buffer,
	encoding: Encoding = '8bit',
	headers: string[] = [],
) {
	const encode = { '8bit': String, 'quoted-printable': quotedPrintable, base64: base64Lines }[
		encoding
	];
	return [
		`Content-Type: ${type}`,
		`Content-Transfer-Encoding: ${encoding}`,
		...headers,
		'',
		encode(content),
	].join(CRLF);
}

export const textPart = (text: string, encoding?: Encoding) =>
	part('text/plain; charset=utf-8', text, encoding);

export const htmlPart = (html: string, encoding?: Encoding) =>
	part('text/html; charset=utf-8', html, encoding);

export function attachment(
	name: string,
	content: string | Buffer,
	type = 'application/octet-stream',
) {
	return part(type, content, 'base64', [`Content-Disposition: attachment; filename="${name}"`]);
}

export function attachedMail(source: string | Buffer, name?: string) {
	const headers = name ? [`Content-Disposition: attachment; filename="${name}"`] : [];
	return part('message/rfc822', source, '8bit', headers);
}

export function multipart(parts: string[], subtype = 'mixed') {
	// Longer than any part in it, so nested boundaries differ.
	const boundary = `=_${parts.join('').length}_`;
	const lines = parts.flatMap((inner) => [`--${boundary}`, inner]);
	return [
		`Content-Type: multipart/${subtype}; boundary="${boundary}"`,
		'',
		...lines,
		`--${boundary}--`,
		'',
	].join(CRLF);
}

/** An .eml file. A header set to `undefined` is left out. */
export function mail(body: string, headers: Record<string, string | undefined> = {}) {
	const all = {
		From: 'Help Desk <sender@mail.example>',
		To: 'victim@corp.example',
		Subject: 'Your account',
		'Message-ID': '<abc@mx.corp.example>',
		'MIME-Version': '1.0',
		...headers,
	};
	const lines = Object.entries(all).flatMap(([name, value]) =>
		value ? [`${name}: ${value}`] : [],
	);
	return Buffer.from([...lines, body].join(CRLF));
}

const escaped = (url: string) =>
	encodeURIComponent(url).replace(/[!'()*~]/g, (sign) => `%${hex(sign.charCodeAt(0))}`);
const base64url = (text: string) => Buffer.from(text).toString('base64url');
const ampPath = (url: string) => url.replace(/^https:\/\//, 's/').replace(/^http:\/\//, '');

function proofpointV3(url: string) {
	const lengths = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
	let moved = '';
	const template = url.replace(/[*+%#~!$;@[\]]+/g, (run) => {
		moved += run;
		return run.replace(/.{1,65}/g, ({ length }) =>
			length === 1 ? '*' : `**${lengths[length - 2]}`,
		);
	});
	return `https://urldefense.com/v3/__${template}__;${base64url(moved)}!!Ab1!cD2$`;
}

/** Each wraps an http or https URL as that gateway or site does. */
export const WRAPPERS = {
	proofpointV1: (url) => `https://urldefense.proofpoint.com/v1/url?u=${escaped(url)}&k=x`,
	proofpointV2: (url) => {
		const u = escaped(url)
			.replaceAll('-', '%2D')
			.replaceAll('_', '%5F')
			.replaceAll('%2F', '_')
			.replaceAll('%', '-');
		return `https://urldefense.proofpoint.com/v2/url?u=${u}&d=DwMF&e=`;
	},
	proofpointV3,
	safeLinks: (url) =>
		`https://eur01.safelinks.protection.outlook.com/?url=${escaped(url)}&data=05%7C02%7Cvictim%40corp.example%7C${'1f'.repeat(16)}%7C0&reserved=0`,
	teams: (url) =>
		`https://statics.teams.cdn.office.net/evergreen-assets/safelinks/1/atp-safelinks.html?url=${escaped(url)}`,
	barracuda: (url) => `https://linkprotect.cudasvc.com/url?a=${escaped(url)}&c=E,1,x&typo=1`,
	trendMicro: (url) =>
		`https://smex-ctp.trendmicro.com/wis/clicktime/v1/query?url=${escaped(url)}&umid=1`,
	fireEye: (url) => `https://protect2.fireeye.com/v1/url?k=1&q=1&u=${escaped(url)}`,
	symantec: (url) => `https://clicktime.symantec.com/3Ab?u=${escaped(url)}`,
	cisco: (url) => `https://secure-web.cisco.com/1abc/${escaped(url)}`,
	sophos: (url) =>
		`https://eu-west-1.protection.sophos.com/?d=x&u=${Buffer.from(url).toString('base64')}&i=x`,
	amazonSes: (url) =>
		`https://x.r.eu-west-1.awstrack.me/L0/${escaped(url).replace('%3A', ':')}/1/abc`,
	google: (url) => `https://www.google.co.uk/url?sa=t&q=${escaped(url)}`,
	googleAmp: (url) => `https://www.google.com/amp/${ampPath(url)}`,
	ampCache: (url) => `https://bad-example.cdn.ampproject.org/c/${ampPath(url)}`,
	bing: (url) => `https://www.bing.com/ck/a?!&&p=1&u=a1${base64url(url)}&ntb=1`,
	facebook: (url) => `https://l.facebook.com/l.php?u=${escaped(url)}&h=x`,
	youTube: (url) => `https://www.youtube.com/redirect?event=x&q=${escaped(url)}`,
} satisfies Record<string, (url: string) => string>;

export function wrapped(url: string, times: number, wrap = WRAPPERS.safeLinks): string {
	return times === 0 ? url : wrapped(wrap(url), times - 1, wrap);
}
