/** A way in which a gateway or a site wraps links. Its target can be read without a request. */
export interface LinkScheme {
	/** Absent where customers can use a host of their own. */
	host?: RegExp;
	/** Matched against the path and all that follows it. */
	path: RegExp;
	/** The target as text, from the link and from the groups of `path`. */
	target(link: URL, groups: string[]): string | undefined;
}

/** Once. Bytes beyond ASCII stay escaped, as in a canonical URL, so no charset is guessed. */
export function percentDecoded(text: string): string {
	return text.replace(/%([\da-f]{2})/gi, (escape, digits: string) => {
		const code = parseInt(digits, 16);
		return code < 0x80 ? String.fromCharCode(code) : escape.toUpperCase();
	});
}

/** Not decoded. `URLSearchParams` would turn the `+` of a URL or of base64 into a space. */
function rawParameter({ search }: URL, name: string): string {
	const pairs = search.slice(1).split(/&(?:amp;)?/);
	return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) ?? '';
}

function parameter(...names: string[]): (link: URL) => string {
	return (link) =>
		percentDecoded(names.map((name) => rawParameter(link, name)).find(Boolean) ?? '');
}

/** Takes and gives a query with its `?`. */
export function withoutParameters(search: string, name: RegExp): string {
	const kept = search
		.slice(1)
		.split('&')
		.filter((pair) => !name.test(pair))
		.join('&');
	return kept && `?${kept}`;
}

/** Takes both alphabets, with or without padding. */
export const fromBase64 = (text: string): string => Buffer.from(text, 'base64').toString();

const fromSegment: LinkScheme['target'] = (_, [segment]) => percentDecoded(segment);

const fromAmpPath: LinkScheme['target'] = (_, [secure, rest]) =>
	`${secure ? 'https' : 'http'}://${rest.includes('/') ? rest : percentDecoded(rest)}`;

function fromProofpointV2(link: URL): string {
	return percentDecoded(rawParameter(link, 'u').replaceAll('-', '%').replaceAll('_', '/'));
}

const RUN_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const SHORTEST_RUN = 2;

/** `*` takes back one character that was moved behind the link, `**A` and so on a run of bytes. */
function fromProofpointV3(_: URL, [template, moved]: string[]): string {
	// One character a byte, since a run may end inside a character that the next one finishes.
	const bytes = Buffer.from(moved, 'base64').toString('latin1');
	const character = /[^][\x80-\xBF]*|$/y;
	let taken = 0;
	const restored = template.replace(/\*(?:\*([\w-]))?/g, (_marker, run?: string) => {
		character.lastIndex = taken;
		const length = run
			? RUN_LENGTHS.indexOf(run) + SHORTEST_RUN
			: character.exec(bytes)?.[0].length;
		return bytes.slice(taken, (taken += length ?? 0));
	});
	return Buffer.from(restored, 'latin1').toString();
}

/** `*2F` stands for `%2F`. */
function fromCheckPoint(_: URL, [target]: string[]): string {
	return target.replace(/\*([\da-f]{2})/gi, (_escape, digits: string) =>
		percentDecoded(`%${digits}`),
	);
}

/** The site's name is one label, with `-` for a dot and `--` for a hyphen. */
function fromGoogleTranslate(link: URL): string {
	const marks = parameter('_x_tr_enc')(link).split(',');
	let label = parameter('_x_tr_hp')(link) + link.hostname.split('.')[0];
	if (marks.includes('1')) label = label.replace(/^1-/, '');
	if (marks.includes('0')) label = label.replace(/^0-/, 'xn----');
	const host = label.replace(/--?/g, (dashes) => (dashes === '-' ? '.' : '-'));
	const scheme = parameter('_x_tr_sch')(link) || 'https';
	const query = withoutParameters(link.search, /^_x_tr_/);
	return `${scheme}://${host}${link.pathname}${query}${link.hash}`;
}

/** An `s` among the flags stands for https. */
const fromPostmark: LinkScheme['target'] = (_, [flags, target]) =>
	`${flags.includes('s') ? 'https' : 'http'}://${percentDecoded(target)}`;

const PROOFPOINT = /^urldefense\.(?:proofpoint\.com|com|us)$/;
const GOOGLE = /^(?:[\w-]+\.)?google\.(?:com?\.)?[a-z]{2,3}$/;
const ANY_PATH = /^/;

/** A link of theirs always leads somewhere else, also when it does not say where. */
export const MAIL_GATEWAYS: Record<string, LinkScheme> = {
	'Proofpoint v1': { host: PROOFPOINT, path: /^\/v1\/url/, target: parameter('u') },
	'Proofpoint v2': { host: PROOFPOINT, path: /^\/v2\/url/, target: fromProofpointV2 },
	'Proofpoint v3': {
		host: PROOFPOINT,
		path: /^\/v3\/__(.+)__(?:;|%3B)([\w-]*)/,
		target: fromProofpointV3,
	},
	'Microsoft Safe Links': {
		host: /(?:^|\.)safelinks\.protection\.(?:outlook\.com|office365\.us)$/,
		path: ANY_PATH,
		target: parameter('url'),
	},
	'Microsoft Teams': {
		host: /^statics\.teams\.cdn\.office\.net$/,
		path: /^\/evergreen-assets\/safelinks\//,
		target: parameter('url'),
	},
	Barracuda: { host: /(?:^|\.)linkprotect\.cudasvc\.com$/, path: /^\/url/, target: parameter('a') },
	'Trend Micro': {
		host: /\.trendmicro\.com$/,
		path: /^\/wis\/clicktime\//,
		target: parameter('url'),
	},
	FireEye: { host: /^protect[\w.-]*\.fireeye\.com$/, path: ANY_PATH, target: parameter('u') },
	Symantec: { host: /^clicktime\.symantec\.com$/, path: ANY_PATH, target: parameter('u') },
	Cisco: { host: /^secure-web\.cisco\.com$/, path: /^\/[^/]+\/([^?#]+)/, target: fromSegment },
	Sophos: {
		host: /\.protection\.sophos\.com$/,
		path: ANY_PATH,
		target: (link) => fromBase64(parameter('u')(link)),
	},
	// The path is a token that only Mimecast can resolve.
	Mimecast: {
		host: /^(?:protect-[\w-]+\.mimecast|url\.[\w.-]+\.mimecastprotect)\.com$/,
		path: ANY_PATH,
		target: parameter('domain'),
	},
	'Check Point v1': { host: /\.url-protection\.com$/, path: /^\/v1\//, target: parameter('o') },
	'Check Point v2': {
		host: /^(?:protect\.checkpoint\.com|url\.avanan\.click|[\w-]+\.url-protection\.com)$/,
		path: /^\/v2\/(?:\w+\/)??___(.+)___/,
		target: fromCheckPoint,
	},
};

/** Egress, INKY and Hornetsecurity write a token, which only they can resolve. */
export const TOKEN_GATEWAYS =
	/^(?:links\.[\w.-]+\.defend\.egress|shared\.outlook\.inky|atpscan\.global\.hornetsecurity)\.com$/;

export const LINK_SCHEMES: Record<string, LinkScheme> = {
	...MAIL_GATEWAYS,
	'Amazon SES': { path: /^\/C?L0\/([^/]*%2F[^/]*)/i, target: fromSegment },
	Postmark: { host: /\.pstmrk\.it$/, path: /^\/\d([a-z]*)\/([^/]+)/, target: fromPostmark },
	Yahoo: { host: /\.search\.yahoo\.com$/, path: /\/RU=([^/]+)/, target: fromSegment },
	'Google Translate': { host: /\.translate\.goog$/, path: ANY_PATH, target: fromGoogleTranslate },
	Google: { host: GOOGLE, path: /^\/url\?/, target: parameter('q', 'url') },
	'Google AMP': { host: GOOGLE, path: /^\/amp\/(s\/)?(.+)/, target: fromAmpPath },
	'AMP cache': {
		host: /(?:^|\.)cdn\.ampproject\.org$/,
		path: /^\/[cv]\/(s\/)?(.+)/,
		target: fromAmpPath,
	},
	Bing: {
		host: /(?:^|\.)bing\.com$/,
		path: /^\/ck\/a/,
		target: (link) => fromBase64(parameter('u')(link).replace(/^a1/, '')),
	},
	Facebook: { host: /^lm?\.facebook\.com$/, path: /^\/l\.php/, target: parameter('u') },
	YouTube: { host: /^(?:www\.)?youtube\.com$/, path: /^\/redirect\?/, target: parameter('q') },
};
