import type { Schema } from '../../base/records';
import { oneWord, pastedText, SIMILARITY_HASHES } from '../../fields/identifiers';

export interface FileSearch {
	/** The trigger's `searchBy`. */
	key: string;
	name: string;
	/** As it stands inside a sentence. */
	noun: string;
	query: string;
	term: Schema<string>;
}

const ruleName = pastedText.refine(
	(name) => !/[\s,;|]/.test(name),
	"must be one rule's name. To watch all your rules, use the trigger with Search By set to My Rules",
);

/** The seven ways to find files, shared by the YARAify node and the trigger. */
export const FILE_SEARCHES: FileSearch[] = [
	{ key: 'rule', name: 'YARA Rule', noun: 'YARA rule name', query: 'get_yara', term: ruleName },
	{
		key: 'signature',
		name: 'ClamAV Signature',
		noun: 'ClamAV signature',
		query: 'get_clamav',
		term: oneWord,
	},
	...Object.entries(SIMILARITY_HASHES).map(([key, { name, field, term }]) => {
		const noun = name === name.toUpperCase() ? name : name.toLowerCase();
		return { key, name, noun, query: `get_${field}`, term };
	}),
];

/** One wording for all seven, so that n8n sees one property and evaluates its expression once. */
export const SEARCH_TERM = {
	displayName: 'Search Term',
	description: 'The whole name of the rule or signature, or the whole hash',
};

/** The YARAify node's operation for a search: `rule` gives `searchByRule`. */
export function searchOperation(key: string): string {
	return `searchBy${key[0].toUpperCase()}${key.slice(1)}`;
}
