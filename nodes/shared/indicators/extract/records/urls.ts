import { memoized } from '../../../base/memoized';
import { isPrivateHost } from '../../match/hostSet';
import { MAX_CHUNK_LENGTH } from '../../parse/chunks';
import { classifyObserved, hasDoubtfulEnding, type Indicator } from '../../parse/classify';
import { plainText } from '../../parse/typed';
import { agreed, ownsPort, portOf, type RecordField, type Joined } from './recordField';
import { roleOf, type KeyRole, type UrlPart } from './keyRoles';

const MAX_AUTHORITY_LENGTH = 300;
const NAME = /\.[a-z]/i;
const SCHEME = /^(?:tcp\/)?(https?)$/i;
/** Whose port a request went to. `remote` is left out, since a web server calls its client so. */
const SERVER = /^(?:d|dst|resp|idresp|server)$/;
const WEB_PORTS = [80, 443];
const PROXY_PORTS = [3128, 8080];

/** A name or an address, with any port, as it stands in a URL. */
const authorityIn = memoized((text: string): string | undefined => {
	const plain = plainText(text);
	const found = classifyObserved(plain);
	if (!found || !['domain', 'ip', 'ip:port'].includes(found.type) || hasDoubtfulEnding(found))
		return undefined;
	if (found.type === 'domain') return found.value + (/:\d+$/.exec(plain)?.[0] ?? '');
	return found.type === 'ip' && found.value.includes(':') ? `[${found.value}]` : found.value;
}, 5000);

const authorityOf = ({ text }: RecordField): string | undefined =>
	text.length > MAX_AUTHORITY_LENGTH ? undefined : authorityIn(text);

/** The fields that say that they are about the web, or else those that pass the test. */
function webFirst(fields: RecordField[], test: (field: RecordField) => boolean): RecordField[] {
	const web = fields.filter(({ role }) => role.isWeb);
	return web.length > 0 ? web : fields.filter(test);
}

/** The longest path, if the others only lack its query. Beside a whole URL, a host is a device's. */
function pathIn(paths: RecordField[]): string | undefined {
	const texts = paths.map(({ text }) => text).sort((a, b) => b.length - a.length);
	const [path = ''] = texts;
	const isOne = texts.every((text) => text === path || path.startsWith(`${text}?`));
	const isPath = path.length <= MAX_CHUNK_LENGTH && /^\/(?!\/)(?!.* HTTP\/)/.test(path);
	return isOne && isPath ? path : undefined;
}

/** The URL's own port, or else that of a host that is an address. */
function ownPorts(host: RecordField, path: RecordField, fields: RecordField[]): RecordField[] {
	const ports = fields.filter(({ role }) => role.isPort);
	const isOfUrl = ({ isWeb, urlOwner }: KeyRole): boolean =>
		isWeb && urlOwner === path.role.urlOwner;
	const choices = [
		ports.filter(({ role }) => isOfUrl(role) || ownsPort(host.role, role)),
		fields
			.filter(({ address }) => address && address === host.address)
			.flatMap((same) => ports.filter(({ role }) => ownsPort(same.role, role))),
	];
	return choices.find((choice) => choice.length > 0) ?? [];
}

function connectionPorts({ role: { parent } }: RecordField, fields: RecordField[]): RecordField[] {
	return fields.filter(
		({ key, role }) =>
			role.isPort &&
			key.startsWith(parent) &&
			SERVER.test(roleOf(key.slice(parent.length)).endpoint),
	);
}

/**
 * A proxy's port is no part of a URL. A connection to a private address went to a proxy, and one to
 * a port that proxies use may have, so that both URLs count.
 */
function urlPortsFor(port: number, fields: RecordField[]): Array<number | undefined> {
	if (WEB_PORTS.includes(port)) return [port];
	const isToProxy = fields.some(
		({ role, address }) => role.side === 'destination' && address && isPrivateHost(address),
	);
	if (isToProxy) return [undefined];
	return PROXY_PORTS.includes(port) ? [port, undefined] : [port];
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

function urlOf(owner: string, fields: RecordField[]): Joined[] {
	const parts = (part: UrlPart): RecordField[] =>
		fields.filter(({ role }) => role.urlPart === part && role.urlOwner === owner);
	const schemes = parts('scheme').filter(({ text }) => SCHEME.test(text));
	// Without a sign of a web request beside it, `path` is a file's.
	const signs = [...schemes, ...parts('method'), ...parts('host').filter(({ role }) => role.isWeb)];
	const paths = webFirst(parts('path'), ({ role }) =>
		signs.some((sign) => sign.role.parent === role.parent),
	);
	const path = pathIn(paths);
	if (!path) return [];
	const isBeside = ({ role }: RecordField): boolean => role.parent === paths[0].role.parent;
	// A plain `host` in another object is the sensor's, and an address in `dst` is where a name led.
	const isServer = ({ key, text }: RecordField): boolean =>
		/host|domain/i.test(key) || NAME.test(text);
	const hosts = webFirst(parts('host'), (field) =>
		field.role.endpoint.includes('dst') ? isServer(field) : isBeside(field),
	).filter(authorityOf);
	const authority = agreed(hosts, authorityOf);
	if (!authority) return [];
	const queries = path.includes('?') ? [] : webFirst(parts('query'), isBeside);
	const query = queries.length > 0 ? agreed(queries, ({ text }) => text.replace(/^\??/, '?')) : '';
	const own = ownPorts(hosts[0], paths[0], fields);
	const ports = own.length > 0 ? own : connectionPorts(hosts[0], fields);
	const port = agreed(ports, portOf);
	if (query === undefined || query.length > MAX_CHUNK_LENGTH || (ports.length > 0 && !port))
		return [];
	const scheme = agreed(schemes, ({ text }) => SCHEME.exec(text.toLowerCase())?.[1]);
	const others = [...paths, ...queries, ...schemes, ...ports];
	return (port && own.length === 0 ? urlPortsFor(port, fields) : [port])
		.flatMap((urlPort) => urlFrom(authority, path + query, scheme, urlPort) ?? [])
		.map((indicator) => ({ indicator, hosts, others }));
}

/** Each host of a record that has one path, as a URL. */
export function urlsIn(fields: RecordField[]): Joined[] {
	const paths = fields.filter(({ role, text }) => role.urlPart === 'path' && text[0] === '/');
	const owners = new Set(paths.map(({ role }) => role.urlOwner));
	return [...owners].flatMap((owner) => urlOf(owner, fields));
}
