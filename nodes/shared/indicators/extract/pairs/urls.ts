import { memoized } from '../../../base/memoized';
import { MAX_CHUNK_LENGTH } from '../../parse/chunks';
import { classifyObserved, hasDoubtfulEnding, type Indicator } from '../../parse/classify';
import { plainText } from '../../parse/typed';
import { agreed, ownsPort, portOf, type Entry, type Joined } from './entry';
import { roleOf, type KeyRole, type UrlPart } from './keyRoles';

const MAX_AUTHORITY_LENGTH = 300;
const NAME = /\.[a-z]/i;
const SCHEME = /^(?:tcp\/)?(https?)$/i;
/** Whose port a request went to. `remote` is left out, since a web server calls its client so. */
const SERVER = /^(?:d|dst|resp|idresp|server)$/;

/** A name or an address, with any port, as it stands in a URL. */
const authorityIn = memoized((text: string): string | undefined => {
	const plain = plainText(text);
	const found = classifyObserved(plain);
	if (!found || !['domain', 'ip', 'ip:port'].includes(found.type) || hasDoubtfulEnding(found))
		return undefined;
	if (found.type === 'domain') return found.value + (/:\d+$/.exec(plain)?.[0] ?? '');
	return found.type === 'ip' && found.value.includes(':') ? `[${found.value}]` : found.value;
}, 5000);

const authorityOf = ({ text }: Entry): string | undefined =>
	text.length > MAX_AUTHORITY_LENGTH ? undefined : authorityIn(text);

/** The entries that say that they are about the web, or else those that pass the test. */
function webFirst(entries: Entry[], test: (entry: Entry) => boolean): Entry[] {
	const web = entries.filter(({ role }) => role.isWeb);
	return web.length > 0 ? web : entries.filter(test);
}

/** The longest path, if the others only lack its query. Beside a whole URL, a host is a device's. */
function pathIn(paths: Entry[]): string | undefined {
	const texts = paths.map(({ text }) => text).sort((a, b) => b.length - a.length);
	const [path = ''] = texts;
	const isOne = texts.every((text) => text === path || path.startsWith(`${text}?`));
	const isPath = path.length <= MAX_CHUNK_LENGTH && /^\/(?!\/)(?!.* HTTP\/)/.test(path);
	return isOne && isPath ? path : undefined;
}

/** The URL's own port, that of a host that is an address, or else the connection's. */
function portsFor(host: Entry, path: Entry, entries: Entry[]): Entry[] {
	const ports = entries.filter(({ role }) => role.isPort);
	const { parent } = host.role;
	const isOfUrl = ({ isWeb, urlOwner }: KeyRole): boolean =>
		isWeb && urlOwner === path.role.urlOwner;
	const choices = [
		ports.filter(({ role }) => isOfUrl(role) || ownsPort(host.role, role)),
		entries
			.filter(({ address }) => address && address === host.address)
			.flatMap((same) => ports.filter(({ role }) => ownsPort(same.role, role))),
		ports.filter(
			({ key }) => key.startsWith(parent) && SERVER.test(roleOf(key.slice(parent.length)).endpoint),
		),
	];
	return choices.find((choice) => choice.length > 0) ?? [];
}

function urlFrom(
	authority: string,
	path: string,
	scheme?: string,
	port?: number,
): Indicator | undefined {
	const [, host, ownPort = port] = /^(.*?)(?::(\d+))?$/.exec(authority) ?? [];
	const isSecure = Number(ownPort) === 443;
	const isPlain = Number(ownPort) === 80;
	const origin = ownPort === undefined || isSecure || isPlain ? host : `${host}:${ownPort}`;
	const known = isSecure ? 'https' : (scheme ?? (isPlain ? 'http' : undefined));
	const escaped = path.replace(/\s/g, encodeURIComponent);
	const url = classifyObserved(`${known ?? 'http'}://${origin}${escaped}`);
	return url && !known ? { ...url, schemeGuessed: true } : url;
}

function urlOf(owner: string, entries: Entry[]): Joined[] {
	const parts = (part: UrlPart): Entry[] =>
		entries.filter(({ role }) => role.urlPart === part && role.urlOwner === owner);
	const schemes = parts('scheme').filter(({ text }) => SCHEME.test(text));
	// Without a sign of a web request beside it, `path` is a file's.
	const signs = [...schemes, ...parts('method'), ...parts('host').filter(({ role }) => role.isWeb)];
	const paths = webFirst(parts('path'), ({ role }) =>
		signs.some((sign) => sign.role.parent === role.parent),
	);
	const path = pathIn(paths);
	if (!path) return [];
	const isBeside = ({ role }: Entry): boolean => role.parent === paths[0].role.parent;
	// A plain `host` in another object is the sensor's, and an address in `dst` is where a name led.
	const isServer = ({ key, text }: Entry): boolean => /host|domain/i.test(key) || NAME.test(text);
	const hosts = webFirst(parts('host'), (entry) =>
		entry.role.endpoint.includes('dst') ? isServer(entry) : isBeside(entry),
	).filter(authorityOf);
	const authority = agreed(hosts, authorityOf);
	if (!authority) return [];
	const queries = path.includes('?') ? [] : webFirst(parts('query'), isBeside);
	const query = queries.length > 0 ? agreed(queries, ({ text }) => text.replace(/^\??/, '?')) : '';
	const ports = portsFor(hosts[0], paths[0], entries);
	const port = agreed(ports, portOf);
	if (query === undefined || query.length > MAX_CHUNK_LENGTH || (ports.length > 0 && !port))
		return [];
	const scheme = agreed(schemes, ({ text }) => SCHEME.exec(text.toLowerCase())?.[1]);
	const url = urlFrom(authority, path + query, scheme, port);
	return url
		? [{ indicator: url, hosts, others: [...paths, ...queries, ...schemes, ...ports] }]
		: [];
}

/** Each host of a record that has one path, as a URL. */
export function urlsIn(entries: Entry[]): Joined[] {
	const paths = entries.filter(({ role, text }) => role.urlPart === 'path' && text[0] === '/');
	const owners = new Set(paths.map(({ role }) => role.urlOwner));
	return [...owners].flatMap((owner) => urlOf(owner, entries));
}
