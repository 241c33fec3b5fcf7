import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import { caveatKeys, joinCaveats } from '../base/records';
import { mapInTurns, nextTurn } from '../base/turns';
import { badInput } from '../fields/field';
import { lastSighting } from '../policy/listing';
import { render } from '../report/render';
import type { ListEntry } from './entry';
import type { Feed } from './feed';
import type { Format, List } from './formats/format';
import { Omissions } from './omissions';
import { groupEntries, selectEntries, type Selection } from './select';

export interface ListRequest extends Selection, Pick<List, 'sharedNames'> {
	/** Under a cap, the first entries are kept. */
	order: 'newest' | 'text' | 'given';
	minEntries?: number;
	/** With 0, there is no cap. */
	maxEntries?: number;
	/** The false-positive list's. Those of the feeds are added to it. */
	caveat?: string;
	/** The caller's own keys for the items. */
	notes?: IDataObject;
}

export interface BuiltList {
	items: IDataObject[];
	count: number;
	omissions?: Omissions;
}

/** Of entries seen at the same time, the one that was listed last comes first. */
async function newestFirst(entries: ListEntry[]): Promise<ListEntry[]> {
	const dated = await mapInTurns(entries.toReversed(), (entry) => ({
		entry,
		// Numbers sort several times as fast as text, and the sort cannot take turns.
		time: Date.parse(lastSighting(entry.record) ?? '') || 0,
	}));
	await nextTurn();
	return dated.sort((a, b) => b.time - a.time).map(({ entry }) => entry);
}

function checkMinEntries(count: number, minEntries: number, omissions: Omissions): void {
	if (count >= minEntries) return;
	throw new Failure(
		'input',
		"The list is shorter than 'Minimum Entries' allows",
		`It has ${formatCount(count)} of ${formatCount(minEntries)}. ${omissions.toString()} Check the format and the filters, or lower Minimum Entries.`,
		{ parameter: 'minEntries' },
	);
}

function checkCapacity(count: number, { capacity }: Format): void {
	if (!capacity || count <= capacity.entries) return;
	const limit = formatCount(capacity.entries);
	throw badInput(
		'Maximum Entries',
		'maxEntries',
		`must keep the list within the ${limit} indicators that ${capacity.holder} holds`,
		`It has ${formatCount(count)}. Set Maximum Entries well under ${limit}, since your own indicators and those of earlier lists count too.`,
	);
}

/** Every list of every node, and every export. */
export async function buildList(feeds: Feed[], request: ListRequest): Promise<BuiltList> {
	const { format, order, minEntries = 0, maxEntries = 0 } = request;
	const caveat = joinCaveats([...feeds.map(({ list }) => list.caveat), request.caveat]);
	const omissions = new Omissions();
	let entries: ListEntry[] = [];
	for (const feed of feeds) entries = entries.concat(await selectEntries(feed, request, omissions));
	const groups = await groupEntries(
		order === 'newest' ? await newestFirst(entries) : entries,
		format,
	);
	await nextTurn();
	if (order === 'text') groups.sort((a, b) => (a.key < b.key ? -1 : 1));
	if (maxEntries > 0 && groups.length > maxEntries)
		omissions.dropped.over_cap = groups.splice(maxEntries).length;
	checkMinEntries(groups.length, minEntries, omissions);
	checkCapacity(groups.length, format);

	const cut = feeds
		.filter(({ list }) => list.truncated)
		.map(
			({ type }) =>
				`The list is truncated: ${type.publisher.name} returned its maximum, and there may be more IOCs`,
		);
	const warnings = [...cut, ...(caveat ? [caveat] : [])].map((warning) => [`${warning}.`]);
	const { dropped, skipped } = omissions;
	const items = await format.write({
		...request,
		publishers: feeds.map(({ type }) => type.publisher),
		groups,
		notes: { dropped, skipped, ...request.notes, ...caveatKeys(caveat) },
		report: render({ bullets: [...warnings, ...omissions.toLines()] }, 'markdown'),
	});
	return { items, count: groups.length, omissions };
}
