import { withoutWww } from '../indicators/parse/domain';
import type { Indicator } from '../indicators/parse/classify';
import { isWholeSite } from '../indicators/match/wholeSite';
import { isAddress } from '../indicators/parse/address';
import { HostSet } from '../indicators/match/hostSet';
// This import is also what makes the compiler copy the data into the build.
import type Data from './popularHostData.json';

/** Malware tests its connection against these, so sandboxes report them as its servers. */
const PUBLIC_RESOLVERS = {
	google: ['8.8.8.8', '8.8.4.4', '2001:4860:4860::8888', '2001:4860:4860::8844'],
	cloudflare: ['1.1.1.1', '1.0.0.1', '2606:4700:4700::1111', '2606:4700:4700::1001'],
	cloudflareFiltered: ['1.1.1.2', '1.0.0.2', '1.1.1.3', '1.0.0.3'],
	quad9: ['9.9.9.9', '149.112.112.112', '2620:fe::fe', '2620:fe::9'],
	openDns: ['208.67.222.222', '208.67.220.220', '2620:119:35::35', '2620:119:53::53'],
	adGuard: ['94.140.14.14', '94.140.15.15'],
};

/** Malware uses these too, and the warning lists lack them. Blocking one takes the service from everyone. */
const SERVICE_HOSTS = {
	gitHub: [
		...['api.github.com', 'codeload.github.com', 'gist.github.com', 'uploads.github.com'],
		...['raw', 'gist', 'objects', 'release-assets'].map((name) => `${name}.githubusercontent.com`),
	],
	telegram: ['api.telegram.org', 'web.telegram.org', 'telegram.me', 't.me'],
	discord: ['cdn.discordapp.com', 'media.discordapp.net', 'discordapp.com', 'discord.gg'],
};
const GITHUB_RANGE = '140.82.112.0/20';

interface PopularHosts {
	names: Set<string>;
	shorteners: Set<string>;
	addresses: HostSet;
}

let popular: PopularHosts | undefined;

function load(): PopularHosts {
	// eslint-disable-next-line @typescript-eslint/no-require-imports -- reading it earlier would slow n8n's start, and its callers cannot wait
	const { names, ranges, shorteners } = require('./popularHostData.json') as typeof Data;
	const addresses = new HostSet();
	for (const entry of [...ranges, GITHUB_RANGE, ...Object.values(PUBLIC_RESOLVERS).flat()])
		addresses.add(entry);
	return {
		names: new Set([...names, ...Object.values(SERVICE_HOSTS).flat()]),
		addresses,
		shorteners: new Set(shorteners),
	};
}

/**
 * Whether so many people use this canonical name or address that a listing of it says little. Only
 * `www.` counts among a name's subdomains, since anyone can get one at a popular hosting service.
 */
export function isPopularHost(host: string): boolean {
	const { names, addresses } = (popular ??= load());
	if (isAddress(host)) return addresses.covers(host);
	return names.has(host) || (host.startsWith('www.') && names.has(host.slice('www.'.length)));
}

/** Whether it stands for a popular host as a whole. One file on such a host does not. */
export function isPopular(indicator: Indicator): boolean {
	const { type, host = '' } = indicator;
	return (type === 'ip' || type === 'ip:port' || isWholeSite(indicator)) && isPopularHost(host);
}

/** Whether anyone can make a link on this host that leads anywhere. */
export function isShortener(host: string): boolean {
	return (popular ??= load()).shorteners.has(withoutWww(host));
}
