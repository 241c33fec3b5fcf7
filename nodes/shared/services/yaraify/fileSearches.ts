import type { Schema } from '../../records';
import { hexDigits, localityHash, pastedText } from '../../fields/identifiers';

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
		term: pastedText,
	},
	{ key: 'imphash', name: 'Imphash', noun: 'imphash', query: 'get_imphash', term: hexDigits(32) },
	{ key: 'tlsh', name: 'TLSH', noun: 'TLSH', query: 'get_tlsh', term: localityHash },
	{
		key: 'telfhash',
		name: 'Telfhash',
		noun: 'telfhash',
		query: 'get_telfhash',
		term: localityHash,
	},
	{
		key: 'gimphash',
		name: 'Gimphash',
		noun: 'gimphash',
		query: 'get_gimphash',
		term: hexDigits(64),
	},
	{
		key: 'iconDhash',
		name: 'Icon Dhash',
		noun: 'icon dhash',
		query: 'get_dhash_icon',
		term: hexDigits(16),
	},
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
