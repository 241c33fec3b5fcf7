import { switchField, textField } from '../../shared/fields/field';
import { oneWord } from '../../shared/fields/identifiers';
import { classify } from '../../shared/indicators/parse/classify';
import { defineOperation } from '../../shared/runtime/operation';
import { searchIocs } from '../../shared/services/threatFox/queries';
import { iocListFields, iocResults } from './list';

/** A URL or a fragment of something is searched for as it was typed. */
function canonicalTerm(term: string): string {
	const indicator = classify(term);
	const whole = indicator && indicator.type !== 'url' && !/[.:]$|:\d+$/.test(term);
	return whole ? indicator.value : term;
}

export const search = defineOperation({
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
		...iocListFields(),
	},
	options: {
		exactMatch: switchField({
			displayName: 'Exact Match',
			description:
				'Whether the whole IOC must equal the term. Addresses are stored with a port, so a bare one then finds nothing.',
		}),
	},
	async run(input, context) {
		const iocs = await searchIocs(context.client, input.searchTerm, input.options.exactMatch);
		return iocResults(iocs, input, context);
	},
});
