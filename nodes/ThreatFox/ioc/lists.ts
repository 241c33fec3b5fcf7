import { notEmpty } from '../../shared/api/answers';
import type { Client } from '../../shared/api/client';
import {
	locatorField,
	numberField,
	switchField,
	textField,
	type Values,
} from '../../shared/fields/field';
import { hashField, oneName, oneWord } from '../../shared/fields/identifiers';
import type { Result } from '../../shared/fields/output';
import { classify } from '../../shared/indicators/parse/classify';
import { feedOutputFields, isWholeList } from '../../shared/lists/outputFields';
import { defineOperation } from '../../shared/runtime/operation';
import { limitToAsk } from '../../shared/services/feedFilters';
import { feedItems } from '../../shared/services/feedResults';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, filtersField } from '../../shared/services/threatFox/filters';
import {
	cappedIocs,
	iocsOfSample,
	recentIocs,
	searchIocs,
	type IocList,
} from '../../shared/services/threatFox/queries';
import { MAX_DAYS, MAX_IOCS } from '../../shared/services/threatFox/service';
import { malwareField } from '../dropdowns';
import { iocsByFamily, labelFor } from './family';

export const listFields = { ...feedOutputFields(IOC_FEED), filters: filtersField };
const cappedListFields = { ...feedOutputFields(IOC_FEED, MAX_IOCS), filters: filtersField };

type ListInput = Values<typeof listFields>;

async function iocResults(list: IocList, input: ListInput, client: Client): Promise<Result[]> {
	await checkFamilies(client, input.filters, list.records);
	const { items } = await feedItems(IOC_FEED, list, input, client);
	return items.map((json) => ({ json }));
}

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent IOCs',
	description: 'List the IOCs first seen in the last 1 to 7 days',
	query: 'get_iocs',
	fields: {
		days: numberField(
			{ displayName: 'Days', default: 3, description: 'How many days to look back' },
			1,
			MAX_DAYS,
		),
		...listFields,
	},
	async run(input, { client }) {
		const list = await recentIocs(client, input.days);
		// An empty blocklist would wipe a firewall.
		if (isWholeList(input)) notEmpty(list, "ThreatFox's recent feed");
		return await iocResults(list, input, client);
	},
});

/** A URL or a fragment of something is searched for as it was typed. */
function canonicalTerm(term: string): string {
	const indicator = classify(term);
	const whole = indicator && indicator.type !== 'url' && !/[.:]$|:\d+$/.test(term);
	return whole ? indicator.value : term;
}

const search = defineOperation({
	value: 'search',
	name: 'Search',
	action: 'Search IOCs',
	description: 'List IOCs that contain a text. For a verdict on a value, use the abuse.ch node.',
	query: 'search_ioc',
	fields: {
		searchTerm: textField(
			{
				displayName: 'Search Term',
				placeholder: 'e.g. bad.example',
				description: 'Matches anywhere in an IOC, so 192.0.2.1 also finds 192.0.2.15:80',
			},
			oneWord.transform(canonicalTerm),
		),
		...listFields,
	},
	options: {
		exactMatch: switchField({
			displayName: 'Exact Match',
			description:
				'Whether the whole IOC must equal the term. Addresses are stored with a port, so a bare one then finds nothing.',
		}),
	},
	async run(input, { client }) {
		const iocs = await searchIocs(client, input.searchTerm, input.options.exactMatch);
		return iocResults(iocs, input, client);
	},
});

const searchByHash = defineOperation({
	value: 'searchByHash',
	name: 'Search by Hash',
	action: 'Search IOCs by sample hash',
	description:
		'List the IOCs tied to a malware sample. The abuse.ch node also finds a hash that is itself an IOC.',
	query: 'search_hash',
	fields: { hash: hashField(['md5', 'sha256']), ...listFields },
	run: async (input, { client }) =>
		iocResults(await iocsOfSample(client, input.hash), input, client),
});

const getByTag = defineOperation({
	value: 'getByTag',
	name: 'Get by Tag',
	action: 'Get IOCs by tag',
	description: 'List up to 1,000 IOCs that carry a tag',
	query: 'taginfo',
	fields: {
		tag: locatorField(
			{ displayName: 'Tag', description: 'A tag that reporters put on IOCs' },
			'searchTags',
			{ name: 'name', displayName: 'By Name', placeholder: 'e.g. ClickFix' },
			oneName,
		),
		...cappedListFields,
	},
	async run(input, { client }) {
		const query = { query: 'taginfo', tag: input.tag, limit: limitToAsk(input, MAX_IOCS) };
		return await iocResults(await cappedIocs(client, query), input, client);
	},
});

const getByMalware = defineOperation({
	value: 'getByMalware',
	name: 'Get by Malware Family',
	action: 'Get IOCs by malware family',
	description: 'List up to 1,000 IOCs of one family',
	query: 'malwareinfo',
	fields: { malware: malwareField(oneName), ...cappedListFields },
	async run(input, { client }) {
		const label = await labelFor(client, input.malware);
		const list = await iocsByFamily(client, label, limitToAsk(input, MAX_IOCS));
		return await iocResults(list, input, client);
	},
});

export const searches = [search, searchByHash, getByTag, getByMalware];
