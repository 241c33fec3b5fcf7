import type { Client } from '../../api/client';
import { asFailure } from '../../base/failure';
import { copyOf, perEdition } from '../../copies/copy';
import { DOWNLOADS, type Download } from '../../copies/table';
import { namesOf, platformOf } from '../../policy/listing';
import { allFamilies } from './queries';
import type { Family } from './reference';
import { THREAT_FOX } from './service';

/** The names, in lower case, that families on more than one platform have. */
function sharedAmong(families: Family[]): Set<string> {
	const platformByName = new Map<string, string>();
	const shared = new Set<string>();
	for (const { malware, malware_printable } of families) {
		const [name, platform] = [(malware_printable ?? malware).toLowerCase(), platformOf(malware)];
		if ((platformByName.get(name) ?? platform) !== platform) shared.add(name);
		platformByName.set(name, platform);
	}
	return shared;
}

const FAMILIES: Download<Family> = {
	...DOWNLOADS.families,
	service: THREAT_FOX,
	async fetch(client) {
		return { records: (await allFamilies(client)).map(({ fields }) => fields), unreadable: [] };
	},
};

const namesIn = perEdition((families: Family[]) => new Set(families.flatMap(namesOf)));

/** In lower case. */
export async function familyNames(client: Client): Promise<Set<string>> {
	return namesIn(await copyOf(client, FAMILIES));
}

/** They only refine a tag, so an export goes on without them. */
export async function sharedFamilyNames(client: Client): Promise<Set<string>> {
	try {
		return sharedAmong((await copyOf(client, FAMILIES)).records);
	} catch (error) {
		const failure = asFailure(error);
		if (failure.kind === 'stopped') throw failure;
		client.warn(`Some of MISP's galaxy tags may lack their platform: ${failure.message}`);
		return new Set();
	}
}
