import { distinct } from '../../base/distinct';
import { SECOND_MS } from '../../base/time';
import { nextTurn, turnIsOver } from '../../base/turns';
import { resourceOf } from '../../indicators/match/iocIndex';
import { isAddress } from '../../indicators/parse/address';
import { parentsOf } from '../../indicators/parse/domain';
import { Policy, reachesBeyondItself } from '../../policy/policy';
import { familyIn, withoutPort, type Group, type ListEntry } from '../entry';
import type { Reason } from '../omissions';
import { HASH_TYPES, type Format, type List } from './format';

/** `exceptions` are the user's own and allowed names under the group's domain. */
type LineWriter = (group: Group, exceptions: string[]) => string;

interface TextFormat extends Omit<Format, 'keyOf' | 'write'>, Partial<Pick<Format, 'keyOf'>> {
	header?: () => string;
	/** The key itself by default. */
	lineOf?: LineWriter;
}

const LINES_AT_ONCE = 500;

function exceptionsByParent({ ownNetworks, rules }: Policy): Map<string, string[]> {
	const byParent = new Map<string, string[]>();
	for (const name of new Set([...ownNetworks.names, ...rules.allowlist.names]))
		for (const parent of parentsOf(name))
			if (!byParent.get(parent)?.push(name)) byParent.set(parent, [name]);
	return byParent;
}

export async function textItem(
	{ groups, notes, policy }: List,
	lineOf: LineWriter,
	header = '',
): ReturnType<Format['write']> {
	const exceptions = exceptionsByParent(policy);
	// Joining all lines at once would hold n8n up.
	let text = groups.length > 0 ? header : `${header}\n`;
	for (let start = 0; start < groups.length; start += LINES_AT_ONCE) {
		if (turnIsOver()) await nextTurn();
		const lines = groups
			.slice(start, start + LINES_AT_ONCE)
			.map((group) => lineOf(group, exceptions.get(group.key) ?? []));
		text += `${lines.join('\n')}\n`;
	}
	return [{ text, count: groups.length, ...notes }];
}

function textFormat({ header, lineOf = ({ key }) => key, ...format }: TextFormat): Format {
	return { keyOf: withoutPort, ...format, write: (list) => textItem(list, lineOf, header?.()) };
}

/** The entry for a URL's literal address. A URL on a name has none, nor has one that is offline. */
export function addressOf(entry: ListEntry): ListEntry | undefined {
	const { type, host = '' } = entry.indicator;
	if (type !== 'url') return entry;
	if (!isAddress(host) || !reachesBeyondItself(entry.record)) return undefined;
	return { ...entry, indicator: { type: 'ip', value: host, host }, value: host };
}

/**
 * A user name goes too, since it could open the line with a sign that means something to a firewall.
 * A bare host gets its slash, or it would also match the hosts whose names begin with it.
 */
function withoutScheme(url: string): string {
	return url.replace(/^\w+:\/\/(?:[^/\\?#]*@)?([^/\\?#]*)\/?/, '$1/');
}

export function isWebUrl({ indicator }: ListEntry): boolean {
	return /^https?:/.test(indicator.value);
}

const LONGEST_PANOS_URL = 255;

const panosUrl = ({ indicator }: ListEntry): string => withoutScheme(resourceOf(indicator.value));

function panosObjection(entry: ListEntry): Reason | undefined {
	const line = panosUrl(entry);
	if (line.length > LONGEST_PANOS_URL) return 'too_long';
	// These are wildcards, and there is no escape for them.
	return /[*^]/.test(line) || !isWebUrl(entry) ? 'unsupported_value' : undefined;
}

/** A DNS name has 253 characters. That leaves room for `*.` and a zone's name of up to 63. */
const LONGEST_RPZ_NAME = 187;

function zoneObjection({ value }: ListEntry): Reason | undefined {
	if (value.length > LONGEST_RPZ_NAME) return 'too_long';
	// A resolver would read such a name as a policy.
	return /\.rpz-[^.]*$/.test(value) ? 'unsupported_value' : undefined;
}

/** A wildcard does not reach past a name that the zone has, so those above an exception are blocked anew. */
function zoneLines({ key }: Group, exceptions: string[]): string {
	const fitting = exceptions.filter(({ length }) => length <= LONGEST_RPZ_NAME);
	const isBlocked = (name: string): boolean =>
		name.length > key.length && !fitting.some((allowed) => `.${name}`.endsWith(`.${allowed}`));
	const lines = (name: string, action: string): string =>
		`${name} CNAME ${action}\n*.${name} CNAME ${action}`;
	const blocked = distinct([key, ...fitting.flatMap(parentsOf).filter(isBlocked)]);
	return [
		...blocked.map((name) => lines(name, '.')),
		...fitting.map((name) => lines(name, 'rpz-passthru.')),
	].join('\n');
}

/** One sign out of place in a value fails the upload of the whole list. */
function wazuhLine(group: Group): string {
	const { key, entries } = group;
	const name = (familyIn(group) ?? entries[0].publisher.name).replace(/[^\w -]/g, '_');
	return `${key.includes(':') ? `"${key}"` : key}:${name}`;
}

export const TEXT_FORMATS = {
	ips: textFormat({
		name: 'IP Addresses',
		description: 'Without their ports',
		types: ['ip:port', 'url'],
		convert: addressOf,
	}),
	domains: textFormat({
		name: 'Domains',
		description: 'Never the host of a URL',
		types: ['domain'],
	}),
	urls: textFormat({
		name: 'URLs',
		description: 'As they were reported',
		types: ['url'],
	}),
	urlsWithoutScheme: textFormat({
		name: 'URLs Without Scheme',
		description: "Host and path, as firewalls' URL lists want them",
		types: ['url'],
		// Firewalls read it as a wildcard.
		objection: ({ value }) =>
			withoutScheme(value).includes('*') ? 'unsupported_value' : undefined,
		keyOf: ({ value }) => withoutScheme(value),
	}),
	hashes: textFormat({
		name: 'File Hashes',
		description: 'MD5, SHA1, SHA256 and SHA3-384',
		types: [...HASH_TYPES, 'sha3_384'],
	}),
	hosts: textFormat({
		name: 'Hosts File',
		description: 'Each domain behind 0.0.0.0',
		types: ['domain'],
		lineOf: ({ key }) => `0.0.0.0 ${key}`,
	}),
	rpz: textFormat({
		name: 'DNS Zone (RPZ)',
		description: 'A response policy zone that also covers subdomains',
		types: ['domain'],
		objection: zoneObjection,
		header: () =>
			'$TTL 300\n' +
			`@ IN SOA localhost. hostmaster.localhost. ${Math.floor(Date.now() / SECOND_MS)} 300 60 604800 300\n` +
			'@ IN NS localhost.\n',
		lineOf: zoneLines,
	}),
	panosUrls: textFormat({
		name: 'PAN-OS URL List',
		description: "For a Palo Alto firewall's external dynamic list of URLs",
		types: ['url'],
		objection: panosObjection,
		keyOf: panosUrl,
	}),
	adblock: textFormat({
		name: 'Pi-hole or AdGuard List',
		description: 'Domains with their subdomains, in Adblock syntax',
		types: ['domain'],
		lineOf: ({ key }, exceptions) =>
			[`||${key}^`, ...exceptions.map((name) => `@@||${name}^`)].join('\n'),
	}),
	wazuh: textFormat({
		name: 'Wazuh CDB List',
		description: 'Addresses, domains and hashes, each with its malware family',
		// Most releases of Wazuh refuse a key that holds a URL, or an address with its port.
		types: ['ip:port', 'domain', ...HASH_TYPES],
		lineOf: wazuhLine,
	}),
};
