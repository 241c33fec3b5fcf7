/**
 * Makes the data of `isPopularHost` from https://github.com/MISP/misp-warninglists:
 *
 *     npx tsx test/tools/popularHosts.ts <its folder "lists">
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { parentsOf } from '../../nodes/shared/indicators/parse/domain';
import { registrableDomain } from '../../nodes/shared/indicators/parse/publicSuffix';

const TARGET = join(__dirname, '../../nodes/shared/policy/popularHostData.json');

const NAME_LISTS = ['tranco10k', 'majestic_million', 'cisco_top20k', 'url-shortener'];
/** Cloud providers' ranges are left out on purpose, since real C2 servers stand in them. */
const RANGE_LISTS = ['cloudflare', 'fastly', 'microsoft-office365-ip', 'telegram-ips'];

/** These shorteners lead only to their owners' pages. */
const BRANDED_SHORTENERS = [
	...['youtu.be', 'amzn.to', 'amzn.id', 'spti.fi', 'song.link', 'odesli.co', 'artist.link'],
	...['go.gov.sg', 'for.sg', 'for.edu.sg', 's.rlp.de', 'ricardo.news'],
];

interface WarningList {
	name: string;
	version: number;
	list: string[];
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder of MISP's warning lists");

/** A list is `<name>/list.json`, as in MISP's repository, or `<name>.json`. */
function read(name: string): WarningList {
	const nested = join(folder, name, 'list.json');
	const path = existsSync(nested) ? nested : join(folder, `${name}.json`);
	return JSON.parse(readFileSync(path, 'utf8'));
}

const entriesOf = (lists: WarningList[]) =>
	[...new Set(lists.flatMap(({ list }) => list.map((entry) => entry.toLowerCase())))].sort();

/** A listed domain covers its subdomains, so one that has a popular name under it is popular too. */
function withParents(name: string) {
	const top = registrableDomain(name) ?? name;
	return [name, ...parentsOf(name).filter((parent) => parent.length >= top.length)];
}

const [nameLists, rangeLists] = [NAME_LISTS.map(read), RANGE_LISTS.map(read)];
// Cisco counts DNS queries, so its list also has the reverse names of addresses.
const names = entriesOf(nameLists).filter((name) => !name.endsWith('.arpa'));
const data = {
	credit:
		"From MISP's warning lists (https://github.com/MISP/misp-warninglists, CC0), whose data comes from Tranco, Majestic, Cisco Umbrella, Cloudflare, Fastly, Microsoft and Telegram.",
	generatedBy: 'test/tools/popularHosts.ts',
	lists: [...nameLists, ...rangeLists].map(({ name, version }) => `${name}, version ${version}`),
	ranges: entriesOf(rangeLists),
	shorteners: entriesOf([read('url-shortener')]).filter(
		(name) => !BRANDED_SHORTENERS.includes(name),
	),
	names: [...new Set(names.flatMap(withParents))].sort(),
};
writeFileSync(TARGET, `${JSON.stringify(data, null, '\t')}\n`);
