import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import { caveatKeys, joinCaveats } from '../base/records';
import { nextTurn } from '../base/turns';
import { badInput } from '../fields/field';
import type { Test } from '../fields/filters';
import type { Listing } from '../policy/listing';
import { render } from '../report/render';
import type { Group, ListEntry } from './entry';
import type { Feed } from './feed';
import type { Format, List } from './formats/format';
import { Omissions } from './omissions';
import { lastSeenFirst, newReportsFirst } from './order';
import { groupEntries, selectEntries } from './select';

export interface ListRequest extends Pick<
	List,
	'policy' | 'maxAgeDays' | 'action' | 'sharedNames'
> {
	format: Format;
	filter: Test<Listing>;
	/** For an export, which passes intelligence on as it is. */
	keepsUnfit?: boolean;
	order: 'newest' | 'text' | 'given';
	minEntries?: number;
	/** With 0, the cap is the format's usual one, if it has any. */
	maxEntries?: number;
	/** The keys of what others have put on the device. They are not repeated, and take up its room. */
	taken?: string[];
	/** The false-positive list's. Those of the feeds are added to it. */
	caveat?: string;
	/** The caller's own keys for the items. */
	notes?: IDataObject;
}

export interface BuiltList {
	items: IDataObject[];
	count: number;
	/** The keys that say what the list lacks. */
	notes: IDataObject;
	omissions?: Omissions;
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

/** The groups that the device has room for. */
async function withinCap(
	all: Group[],
	{ format: { capacity }, maxEntries, taken }: ListRequest,
	{ dropped }: Omissions,
): Promise<Group[]> {
	const others = new Set(taken);
	const groups = others.size > 0 ? all.filter(({ key }) => !others.has(key)) : all;
	if (groups.length < all.length) dropped.held_by_others = all.length - groups.length;
	const room = taken && capacity ? Math.max(0, capacity.entries - taken.length) : Infinity;
	const cap = Math.min(maxEntries || (capacity?.usualCap ?? Infinity), room);
	if (groups.length <= cap) return groups;
	dropped.over_cap = groups.length - cap;
	return (await newReportsFirst(groups)).slice(0, cap);
}

/** Every list of every node, and every export. */
export async function buildList(feeds: Feed[], request: ListRequest): Promise<BuiltList> {
	const { format, order, minEntries = 0 } = request;
	const caveat = joinCaveats([...feeds.map(({ list }) => list.caveat), request.caveat]);
	const omissions = new Omissions();
	let entries: ListEntry[] = [];
	for (const feed of feeds) entries = entries.concat(await selectEntries(feed, request, omissions));
	if (order === 'newest') entries = await lastSeenFirst(entries);
	const groups = await withinCap(await groupEntries(entries, format), request, omissions);
	await nextTurn();
	if (order === 'text') groups.sort((a, b) => (a.key < b.key ? -1 : 1));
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
	const notes = { dropped, skipped, ...request.notes, ...caveatKeys(caveat) };
	const items = await format.write({
		...request,
		publishers: feeds.map(({ type }) => type.publisher),
		groups,
		notes,
		report: render({ bullets: [...warnings, ...omissions.toLines()] }, 'markdown'),
	});
	return { items, count: groups.length, notes, omissions };
}
