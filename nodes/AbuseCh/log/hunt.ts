import { distinct } from '../../shared/base/distinct';
import { MAX_RESULTS } from '../../shared/base/limits';
import { choiceField, switchField } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { findFiles, namedBinaryFields } from '../../shared/runtime/itemFiles';
import { defineOperation } from '../../shared/runtime/operation';
import { binaryFieldsField } from '../indicator/sources/fields';
import { checkerFor } from '../verdict/checker';
import { DOWNLOADED_LISTS, verdictOptions } from '../verdict/options';
import { EVIDENCE_SOURCES } from '../verdict/sources/table';
import { hitsIn, shown, type LineHit } from './hits';
import { LineFilter } from './lineFilter';
import { LogSearch } from './logSearch';
import { summarize } from './summary';

const SOURCES = EVIDENCE_SOURCES.filter((source) => 'download' in source);

/** An item for each hit, and then one for each part that was not checked. */
async function asItems(hits: AsyncIterable<LineHit>, search: LogSearch): Promise<Result[]> {
	const items: Result[] = [];
	const withMoreHits = new Set<string>();
	for await (const hit of hits) {
		if (items.length < MAX_RESULTS) items.push({ json: shown(hit) });
		else withMoreHits.add(hit.candidate.file);
	}
	const cut = [...withMoreHits].map((name) => ({ name, reason: 'over_budget' }));
	return items.concat(
		[...cut, ...search.unchecked].map(({ name, reason }) => ({
			json: { verdict: 'incomplete', found: false, file: name, reason },
		})),
	);
}

export const hunt = defineOperation({
	value: 'hunt',
	name: 'Hunt',
	action: 'Hunt in log files',
	description:
		'Find the lines of log files that hold something listed. Reads text, gzip, zip and xlsx, and sends no value.',
	query: 'the downloaded lists, and get_fplist',
	caveat:
		'A hit is a line with a value that abuse.ch lists; it does not show that the traffic got through. No hit does not mean safe: only the services in "sources" were searched, and not the files in "unchecked".',
	fields: {
		binaryPropertyName: binaryFieldsField,
		searchIn: choiceField(
			{ displayName: 'Search In', default: 'fullExport', description: 'Which lists to hunt with' },
			[...DOWNLOADED_LISTS],
		),
		summarize: switchField({
			displayName: 'One Result per Item',
			default: true,
			description:
				'Whether to give one verdict, a message and the first 1,000 hits for each input item, instead of an item for each hit',
		}),
	},
	options: verdictOptions,
	async run({ binaryPropertyName, searchIn, options, ...input }, context) {
		const files = await findFiles(context, namedBinaryFields(binaryPropertyName, context.item));
		const services = SOURCES.map(({ key }) => key);
		const settings = { ...options, services, searchIn };
		const checker = await checkerFor(context.client, settings);
		const lists = await checker.localLists();
		const caveat = distinct(lists.map((list) => list.caveat)).join('. ') || null;
		const filter = await LineFilter.for(lists.map(({ index }) => index));
		const search = new LogSearch(filter, context.cancelSignal);
		const hits = hitsIn(files, search, checker);
		if (input.summarize)
			return [{ json: await summarize(hits, search, { sources: SOURCES, searchIn, caveat }) }];
		if (caveat) context.hint(`${caveat}.`);
		return await asItems(hits, search);
	},
});
