import type { IDataObject } from 'n8n-workflow';

import { nextTurn } from '../base/turns';
import { harmOfBlocking } from '../policy/harm';
import type { Feed } from '../policy/listing';
import { FORMATS, type FormatName } from './formats/table';
import { REASONS, reportOnSkipped, type Skipped } from './omissions';
import { groupEntries, selectEntries } from './select';

/** These pass intelligence on as it is. All other formats are for blocking, and are sorted. */
const EXCHANGE_FORMATS: FormatName[] = ['stix', 'misp'];

/** One service's answer as one item, which names each record that it leaves out. */
export async function exportFeed(
	feed: Feed,
	name: FormatName,
	truncated: boolean,
	sharedNames?: ReadonlySet<string>,
): Promise<IDataObject> {
	const [format, settings] = [FORMATS[name], { maxAgeDays: 0 }];
	const isForBlocking = !EXCHANGE_FORMATS.includes(name);
	// Here a URL's address is blocked only while the URL is online.
	const records = feed.records.filter(
		({ ioc_type, is_online }) => name !== 'ips' || ioc_type !== 'url' || is_online,
	);
	const skipped: Skipped[] = [];
	const entries = await selectEntries(
		{ ...feed, records },
		{
			format,
			settings,
			objection: ({ indicator }) => (isForBlocking ? harmOfBlocking(indicator) : undefined),
			omit(reason, { id, ioc, ioc_type }, detail = REASONS[reason]) {
				if (reason !== 'other_type') skipped.push({ id, ioc, ioc_type, reason: detail });
			},
		},
	);
	const groups = await groupEntries(entries, format);
	await nextTurn();
	if (isForBlocking) groups.sort((a, b) => (a.key < b.key ? -1 : 1));

	const cut = `- The list is truncated: ${feed.publisher.name} returned its maximum, and there may be more IOCs.`;
	const report = [...(truncated ? [cut] : []), ...reportOnSkipped(skipped)].join('\n');
	const notes = { skipped, truncated };
	const [item] = await format.write({
		...settings,
		feeds: [feed],
		groups,
		sharedNames,
		notes,
		report,
	});
	return item;
}
