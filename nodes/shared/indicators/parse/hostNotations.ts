import { canonicalAddress, withPort } from './address';
import { hasKnownEnding } from './domain';
import type { Substitution } from './substitution';

/** `(3)bad(7)example(0)`: each label after its length. `[C00C]` is a pointer within the packet. */
function fromDnsLabels(written: string): string {
	const labels = [...written.matchAll(/\((\d+)\)([\w-]+)/g)];
	if (labels.some(([, length, label]) => label.length !== Number(length))) return written;
	return ` ${labels.map(([, , label]) => label).join('.')} `;
}

/** `1.000.000.000` is a number, and `01.02.003.4` a version. */
function withoutPadding(written: string): string {
	if (/^\d{1,2}(?:\.\d{3}){3}$|\.000\.000$|\b0\d\b/.test(written)) return written;
	return written.split('.').map(Number).join('.');
}

/** As Windows DNS writes a name in its debug log. */
export const DNS_LABELS: Substitution = [
	/(?:\(\d{1,2}\)[\w-]{1,63}(?:\[C[\dA-F]{3}\])?){1,20}\(0\)/g,
	fromDnsLabels,
];

/** How logs write addresses, in a text and in a field alike. */
export const ADDRESS_NOTATIONS: Substitution[] = [
	// Eight groups and a port. With fewer groups, a port cannot be told from a group.
	[
		/([\da-f]{4}:(?<!(?:\w|\b[\da-f]{1,4}:).{5})(?:[\da-f]{1,4}:){6}[\da-f]{1,4}):(\d{1,5})(?![\w:]|\.\d)/gi,
		'[$1]:$2',
		/:\w{1,4}:\w{1,4}:\w{1,4}:/,
	],
	// Padded to three digits, as mainframes and printers do. In a URL the zeros mean octal.
	[
		/\d(?<![\w.]\d)\d{0,2}(?:\.\d{1,3}){3}(?!\w|\.\w)(?<=\b0\d\d[\d.]*)(?<!:\/\/(?:[^\s/]{1,99}@)?[\d.]+)/g,
		withoutPadding,
		/\.0\d\d|\.(?<=\b0\d\d\.)/,
	],
];

/** A terminal's, with the escape character as it is or as a log writes it. */
export const COLOUR_CODES: Substitution = [
	// eslint-disable-next-line no-control-regex
	/(?:\x1b|\\{1,4}(?:u001b|x1b|033|e)|#033|\^\[)\[[\d;]{0,40}[mK]/gi,
	'',
];

/** Java writes a name and its address as `peer.example/192.0.2.7:443`, which is no URL. */
export const JAVA_ADDRESSES: Substitution = [
	/\/(?=(?:\d{1,3}(?:\.\d{1,3}){3}|\[?(?:[\da-f]{0,4}:){2}[\da-f:]+\]?)(?::\d{1,5})?(?![\w/-]|\.\w))(?<=(?<![\w./@%-])[\w.-]{1,253}\.[a-z]{2,63}\/)/gi,
	' ',
];

const SERVICE_PORTS: Partial<Record<string, number>> = {
	...{ ftp: 21, ssh: 22, telnet: 23, smtp: 25, domain: 53, http: 80, www: 80, https: 443 },
	...{ 'microsoft-ds': 445, 'ms-wbt-server': 3389, 'http-alt': 8080, webcache: 8080 },
};

/** `2001:db8::7.443` or `bad.example.https`, as tcpdump and BSD write a port or its name. */
export function withoutDottedPort(written: string): string {
	const [, host = '', service = ''] = /^(.+)\.([\w-]+)$/.exec(written) ?? [];
	const port = /^\d{1,5}$/.test(service) ? Number(service) : SERVICE_PORTS[service];
	// An address without the number of its port counts on any.
	if (canonicalAddress(host)) return port ? withPort(host, port) : host;
	return port && /\.[a-z]+$/.test(host) && hasKnownEnding(host) ? `${host}:${port}` : written;
}

/** Away from tcpdump's arrow, low numbers are left to versions such as 1.2.3.4.5. */
export const DOTTED_PORTS: Substitution[] = [
	[/(?<!\S)[\w.:-]{5,270}(?= > )|(?<= > )[\w.:-]{5,270}(?=: )/g, withoutDottedPort, / > /],
	[
		/(?<![\w.:/@-])(?:\d\d+(?:\.\d+){3}|(?:[\da-f]{0,4}:){2,7}[\da-f]{0,4}|[\w.-]{1,250}\.(?:com|net|org|example))\.(?:\d{2,5}|https?|ssh)(?![\w-]|\.\w)/g,
		withoutDottedPort,
		/\.(?:https?|ssh|\d\d(?<=(?:(?:\.\d+){3}|[a-z]|::\w*|(?::\w+){3})\.\d\d))/,
	],
];
