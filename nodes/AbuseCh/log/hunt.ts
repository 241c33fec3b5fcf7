import { MAX_RESULTS } from '../../shared/base/limits';
import { joinCaveats } from '../../shared/base/records';
import { choiceField, switchField } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { findFiles, namedBinaryFields } from '../../shared/runtime/itemFiles';
import { defineOperation, type Outcome } from '../../shared/runtime/operation';
import { binaryFieldsField } from '../indicator/sources/fields';
import { branchField, LISTED, outputFor } from '../verdict/branches';
import { checkerFor } from '../verdict/checker';
import { DOWNLOADED_LISTS, verdictOptions } from '../verdict/options';
import type { Unchecked } from '../verdict/report';
import { EVIDENCE_SOURCES } from '../verdict/sources/table';
import type { Summary } from '../verdict/summary';
import { forEachHit, shown, type LineHit, type ShownHit } from './hits';
import { ListedWords } from './listedWords';
import { LogSearch } from './logSearch';
import { HitTally, summarize } from './summary';

const SOURCES = EVIDENCE_SOURCES.filter((source) => 'download' in source);

/**
 * An item for each hit, and then one for each part that was not checked. With branches, each output
 * that is meant gets an item: Review also the related lines, and a log without any hit its verdict.
 */
function asItems(
	hits: Result[],
	unchecked: Unchecked[],
	summary: Summary,
	branch: boolean,
): Outcome[] {
	const unread = unchecked.map(({ name, reason }) => ({
		json: { verdict: 'incomplete', found: false, file: name, reason },
	}));
	if (!branch) return hits.concat(unread);
	const related = (summary.related as ShownHit[]).map((hit) => ({
		json: { verdict: 'related', found: false, ...hit },
	}));
	const items = [...hits.map((hit) => ({ ...hit, output: LISTED })), ...related, ...unread];
	const { verdict, found, complete, caveat } = summary;
	const output = outputFor(verdict, complete);
	return items.length > 0 ? items : [{ json: { verdict, found, complete, caveat }, output }];
}

export const hunt = defineOperation({
	value: 'hunt',
	name: 'Hunt',
	action: 'Hunt in log files',
	description:
		'Find the lines of log files that hold something listed. Reads text, archives and xlsx, and sends no value.',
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
		branch: branchField,
	},
	options: verdictOptions,
	async run({ binaryPropertyName, searchIn, branch, options, ...input }, context) {
		const files = await findFiles(context, namedBinaryFields(binaryPropertyName, context.item));
		const services = SOURCES.map(({ key }) => key);
		const checker = await checkerFor(context.client, services, { ...options, searchIn });
		const lists = await checker.localLists();
		const caveat = joinCaveats(lists.map((list) => list.caveat)) ?? null;
		const words = await ListedWords.of(lists.map(({ index }) => index));
		const tallies = { listed: new HitTally(), related: new HitTally() };
		const items: Result[] = [];
		const withMoreHits = new Set<string>();
		const take = (hit: LineHit): void => {
			const { found } = hit.report.result;
			tallies[found ? 'listed' : 'related'].add(hit);
			if (!found || input.summarize) return;
			if (items.length < MAX_RESULTS) items.push({ json: shown(hit) });
			else withMoreHits.add(hit.match.file);
		};
		// Only a few items are searched at a time, and each one's time starts with its turn.
		const search = await context.client.session.withFileInMemory(async () => {
			const started = new LogSearch(words, context.cancelSignal);
			await forEachHit(files, started, checker, take);
			return started;
		});
		const summary = summarize(tallies, search, { sources: SOURCES, searchIn, caveat });
		if (input.summarize)
			return [{ json: summary, output: branch ? outputFor(summary.verdict, summary.complete) : 0 }];
		if (caveat) context.hint(`${caveat}.`);
		const cut = [...withMoreHits].map((name): Unchecked => ({ name, reason: 'over_budget' }));
		return asItems(items, [...cut, ...search.unchecked], summary, branch);
	},
});
