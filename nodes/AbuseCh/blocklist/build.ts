import type { IDataObject } from 'n8n-workflow';

import { formatCount } from '../../shared/base/limits';
import { asText, type RecordList } from '../../shared/base/records';
import { forEachInTurns, mapInTurns, nextTurn } from '../../shared/base/turns';
import { badInput } from '../../shared/fields/field';
import type { Entry } from '../../shared/lists/entry';
import { checkMinEntries, type FeedType } from '../../shared/lists/feedOutput';
import type { Format } from '../../shared/lists/formats/format';
import { FORMATS } from '../../shared/lists/formats/table';
import { reportOnDropped, type Dropped, type Reason } from '../../shared/lists/omissions';
import { groupEntries, isOtherType, selectEntries } from '../../shared/lists/select';
import type { FalsePositiveIndex } from '../../shared/policy/falsePositives';
import { lastSighting, type Feed, type FeedIoc } from '../../shared/policy/listing';
import { objectionFor } from './criteria';
import type { BlocklistInput } from './fields';

/** What one service lists, oldest first. */
export interface Source {
	type: Pick<FeedType<IDataObject>, 'publisher' | 'normalize' | 'toIoc'>;
	list: RecordList<IDataObject>;
}

export interface Blocklist {
	items: IDataObject[];
	count: number;
	dropped: Dropped;
}

/** Most formats take few types, so the others are counted without being read. */
async function feedOf(
	{ type, list }: Source,
	format: Format,
	omit: (reason: Reason) => void,
): Promise<Feed> {
	const records: FeedIoc[] = [];
	await forEachInTurns(list.records, (raw) =>
		isOtherType(asText(raw.ioc_type), format)
			? omit('other_type')
			: records.push(type.toIoc(type.normalize(raw))),
	);
	return { publisher: type.publisher, records, unreadable: list.unreadable };
}

/** Of entries seen at the same time, the one that was listed last comes first. */
async function newestFirst(entries: Entry[]): Promise<Entry[]> {
	const dated = await mapInTurns(entries.toReversed(), (entry) => ({
		entry,
		// Numbers sort several times as fast as text, and the sort cannot take turns.
		time: Date.parse(lastSighting(entry.record) ?? '') || 0,
	}));
	await nextTurn();
	return dated.sort((a, b) => b.time - a.time).map(({ entry }) => entry);
}

export function describeDropped(dropped: Dropped): string {
	const counts = Object.entries(dropped).map(
		([reason, count]) => `${reason} ${formatCount(count)}`,
	);
	return `Left out: ${counts.join(', ') || 'nothing'}.`;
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

export async function buildBlocklist(
	sources: Source[],
	falsePositives: FalsePositiveIndex,
	input: BlocklistInput,
	caveat: string | undefined,
): Promise<Blocklist> {
	const { maxAgeDays, action, maxEntries, minEntries } = input;
	const [format, settings] = [FORMATS[input.format], { maxAgeDays, action }];
	const dropped: Dropped = {};
	const omit = (reason: Reason): void => void (dropped[reason] = (dropped[reason] ?? 0) + 1);
	const feeds = await Promise.all(sources.map((source) => feedOf(source, format, omit)));
	const selection = { format, settings, omit, objection: objectionFor(input, falsePositives) };
	let entries: Entry[] = [];
	for (const feed of feeds) entries = entries.concat(await selectEntries(feed, selection));
	const groups = await groupEntries(await newestFirst(entries), format);

	const advice = `${describeDropped(dropped)} Check Format, Services and the filters, or lower Minimum Entries.`;
	checkMinEntries(groups.length, minEntries, advice);
	if (maxEntries > 0 && groups.length > maxEntries)
		dropped.over_cap = groups.splice(maxEntries).length;
	checkCapacity(groups.length, format);

	const keys = feeds.map(({ publisher }) => publisher.key);
	const notes = { dropped, sources: keys, ...(caveat && { caveat }) };
	const report = [...(caveat ? [`- ${caveat}.`] : []), ...reportOnDropped(dropped)].join('\n');
	const items = await format.write({ ...settings, feeds, groups, notes, report });
	return { items, count: groups.length, dropped };
}
