import type { Normalized } from '../../shared/base/records';
import { HOUR_MS } from '../../shared/base/time';
import { choiceField, shownWhen, someText, textField } from '../../shared/fields/field';
import { outputFields, present } from '../../shared/fields/output';
import { FILE_SEARCHES, SEARCH_TERM } from '../../shared/services/yaraify/fileSearches';
import { MAX_FILES, searchFiles } from '../../shared/services/yaraify/queries/files';
import { ownRules } from '../../shared/services/yaraify/queries/rules';
import { FILE_VIEW, type KnownFile } from '../../shared/services/yaraify/records/file';
import { defineEvent, oldestFirst, type Poll, type SearchResult, type Watch } from '../event';
import { fetchEach, ONE_SHORT_TRY } from '../fetchEach';
import { LATEST_IDS } from '../seen';

type MatchedFile = Normalized<KnownFile> & { rules?: string[] };

const MY_RULES = {
	name: 'My Rules',
	value: 'myRules',
	description: 'Every YARA rule that is deployed with this key',
};

const FAILED: SearchResult<MatchedFile> = { records: [], unreadable: [], status: 'failed' };

/** A search for each rule. A file that several rules match is one record, shared by their results. */
async function matchesOfOwnRules(
	poll: Poll<MatchedFile>,
): Promise<Array<SearchResult<MatchedFile>>> {
	const { client, isSeen, lastGoodPoll = Date.now() } = poll;
	const { records: rules } = await ownRules(client);
	const deployedAt = new Map(rules.map(({ fields }) => [fields.rule_name, fields.time_stamp]));
	const names = [...deployedAt.keys()].filter((name) => name !== null).sort();
	if (names.length === 0) client.warn('abuse.ch Trigger: no YARA rule is deployed with this key');
	const matches = new Map<string, Required<MatchedFile>>();
	const searchFor = async (search: string): Promise<SearchResult<MatchedFile>> => {
		const list = await searchFiles(client, 'get_yara', search, MAX_FILES, ONE_SHORT_TRY);
		const records = list.records.map((file) => {
			const match = matches.get(file.fields.sha256_hash) ?? { ...file, rules: [] };
			if (!match.rules.includes(search)) match.rules.push(search);
			matches.set(file.fields.sha256_hash, match);
			return match;
		});
		return { ...list, search, records: records.reverse() };
	};
	const results = await fetchEach(poll, names, (name) => `the rule ${name}`, searchFor);
	return names.map((search) => ({
		search,
		...(results.find((result) => result.search === search) ?? FAILED),
		// A rule that an earlier poll did not know counts from its deployment. If that was long before
		// the last poll, the list of rules had left it out, and its older matches are no news.
		newSince:
			isSeen && Math.max(Date.parse(deployedAt.get(search) ?? '') || 0, lastGoodPoll - HOUR_MS),
	}));
}

function searchOf(
	searchBy: string,
	searchTerm: string | undefined,
): Pick<Watch<MatchedFile>, 'subject' | 'fetch'> {
	const search = FILE_SEARCHES.find(({ key }) => key === searchBy);
	if (!search) return { subject: searchBy, fetch: matchesOfOwnRules };
	const term = textField(SEARCH_TERM, search.term).read(searchTerm, 'searchTerm');
	return {
		subject: `${searchBy} ${term}`,
		async fetch({ client }) {
			const list = await searchFiles(client, search.query, term, MAX_FILES);
			const rules = searchBy === 'rule' ? [term] : undefined;
			return oldestFirst({ ...list, records: list.records.map((file) => ({ ...file, rules })) });
		},
	};
}

export const newFileMatch = defineEvent({
	value: 'newFileMatch',
	name: 'New File Match',
	action: 'On new file match',
	description: 'A new file on YARAify matches a YARA rule, ClamAV signature or similarity hash',
	fields: {
		searchBy: choiceField<string>(
			{ displayName: 'Search By', default: 'rule', description: 'What the files must match' },
			[MY_RULES, ...FILE_SEARCHES.map(({ name, key }) => ({ name, value: key }))],
		),
		searchTerm: shownWhen(
			{ searchBy: FILE_SEARCHES.map(({ key }) => key) },
			textField(SEARCH_TERM, someText),
		),
		...outputFields(FILE_VIEW),
	},
	watch: ({ searchBy, searchTerm, ...choice }): Watch<MatchedFile> => ({
		...searchOf(searchBy, searchTerm),
		retention: LATEST_IDS,
		idOf: ({ fields }) => fields.sha256_hash,
		timeOf: ({ fields }) => fields.last_seen ?? fields.first_seen,
		toItems: ({ records }) =>
			records.map((file) => ({
				...present(file, FILE_VIEW, choice),
				...(file.rules && { matched_rules: file.rules.toSorted() }),
			})),
	}),
});
