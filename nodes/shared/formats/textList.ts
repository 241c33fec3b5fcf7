import { IOC_TYPES } from '../indicators/match/iocValue';
import { SECOND_MS } from '../base/time';
import { mapInTurns } from '../base/turns';
import { SECTIONS, toBlocklist, type Blockable, type Section } from './blocklist';
import type { Feed, Skipped } from './feed';

export type TextList = { text: string; count: number; skipped: Skipped[]; truncated: boolean };

interface Format {
	name: string;
	description: string;
	section: Section;
	header?: () => string;
	line?: (value: string) => string;
	refuse?: (value: string) => string | undefined;
}

/** A DNS name has 253 characters. That leaves room for `*.` and a zone's name of up to 63. */
const LONGEST_RPZ_NAME = 187;

function refuseInZone(name: string): string | undefined {
	if (name.length > LONGEST_RPZ_NAME) return 'The name is too long to stand in a zone';
	return /\.rpz-[^.]*$/.test(name) ? 'A resolver would read the name as a policy' : undefined;
}

export const LIST_FORMATS = {
	ips: { name: 'IP Addresses', description: 'Without their ports', section: 'ips' },
	domains: { name: 'Domains', description: 'Never the host of a URL', section: 'domains' },
	urls: { name: 'URLs', description: 'As they were reported', section: 'urls' },
	urlsWithoutScheme: {
		name: 'URLs Without Scheme',
		description: "Host and path, as firewalls' URL lists want them",
		section: 'urls',
		// A user name goes too: it could open the line with a sign that means something to a firewall.
		line: (url) => url.replace(/^\w+:\/\/([^/\\?#]*@)?/, ''),
	},
	hashes: { name: 'File Hashes', description: 'MD5, SHA1, SHA256 and SHA3-384', section: 'hashes' },
	hosts: {
		name: 'Hosts File',
		description: 'Each domain behind 0.0.0.0',
		section: 'domains',
		line: (name) => `0.0.0.0 ${name}`,
	},
	rpz: {
		name: 'DNS Zone (RPZ)',
		description: 'A response policy zone that also covers subdomains',
		section: 'domains',
		header: () =>
			'$TTL 300\n' +
			`@ IN SOA localhost. hostmaster.localhost. ${Math.floor(Date.now() / SECOND_MS)} 300 60 604800 300\n` +
			'@ IN NS localhost.\n',
		line: (name) => `${name} CNAME .\n*.${name} CNAME .`,
		refuse: refuseInZone,
	},
} satisfies Record<string, Format>;

export type ListFormat = keyof typeof LIST_FORMATS;

/** A record of an unknown type may belong anywhere, so each list reports it as skipped. */
function concerns(section: Section, { ioc_type, blocksAddress }: Blockable): boolean {
	const type = IOC_TYPES.get(ioc_type ?? '');
	return !type || SECTIONS[type] === section || (section === 'ips' && blocksAddress === true);
}

export async function toTextList(feed: Feed<Blockable>, name: ListFormat): Promise<TextList> {
	const { section, header, line = String, refuse }: Format = LIST_FORMATS[name];
	const records = feed.records.filter((record) => concerns(section, record));
	const list = await toBlocklist({ ...feed, records }, ({ value }) => refuse?.(value));
	const lines = [...new Set(await mapInTurns(list[section], line))].sort();
	return {
		text: `${header?.() ?? ''}${lines.join('\n')}\n`,
		count: lines.length,
		skipped: list.skipped,
		truncated: list.truncated,
	};
}
