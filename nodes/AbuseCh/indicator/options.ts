import { MAX_RESULTS } from '../../shared/base/limits';
import {
	field,
	nameList,
	numberField,
	optionalTextField,
	switchField,
} from '../../shared/fields/field';
import { passwords } from '../../shared/fields/passwords';
import { searchIn, verdictOptions } from '../verdict/options';

export const skipFields = field(
	{
		displayName: 'Skip Fields',
		type: 'string',
		default: '',
		placeholder: 'e.g. sensor_ip, rule.reference',
		description:
			'For Whole Item and Text: names or dot paths of fields that are not read, separated by commas',
	},
	nameList,
);

export const LOOK_UP_OPTIONS = {
	...verdictOptions,
	searchIn,
	skipFields,
	passwords,
	includeFiles: switchField({
		displayName: 'Include Files',
		description:
			"Whether to check all of the item's files besides the Source, such as a mail's attachments. Nothing is uploaded.",
	}),
	maxLookups: numberField(
		{
			displayName: 'Max Lookups',
			default: 200,
			description:
				'How many distinct hosts and hashes of one text, item or file are sent. The rest make the result incomplete.',
		},
		1,
		MAX_RESULTS,
	),
	maxRunLookups: numberField(
		{
			displayName: 'Max Run Lookups',
			default: 500,
			description:
				'How many distinct hosts and hashes of all items together are sent. The rest are matched against the downloaded lists, and a hash that those lack makes its result incomplete.',
		},
		1,
		MAX_RESULTS,
	),
	skipInvalid: switchField({
		displayName: 'Skip Invalid Values',
		description:
			'Whether to pass over missing, empty and unreadable values, such as "-" in a log, instead of failing',
	}),
	onlyFound: switchField({
		displayName: 'Only Found',
		description: 'Whether to keep only listed results, and what could not be checked',
	}),
	outputField: optionalTextField({
		displayName: 'Output Field',
		placeholder: 'e.g. intel',
		description:
			'Put the result into this field of the input item and keep the rest of it. A list or text gives an array, unless One Result per Item is on.',
	}),
};
