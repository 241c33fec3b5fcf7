import {
	choiceField,
	shownWhen,
	someText,
	textField,
	uncheckedField,
} from '../../shared/fields/field';
import { CONTENT_SOURCES, contentFields } from './content';

export const VALUE = { label: 'Value', name: 'value' };
export const FIELD = { label: 'Field Name', name: 'fieldName' };

export const sourceFields = {
	source: choiceField(
		{ displayName: 'Source', default: 'value', description: 'Where the indicators come from' },
		[
			{ name: 'Value', value: 'value', description: 'One indicator, an array or a typed list' },
			{
				name: 'Input Field',
				value: 'field',
				description: 'Fields of each input item, such as the columns of a log',
			},
			...CONTENT_SOURCES,
		],
	),
	value: shownWhen(
		{ source: ['value'] },
		uncheckedField({
			displayName: VALUE.label,
			typeOptions: { rows: 3 },
			placeholder: 'e.g. bad[.]example, 192.0.2.7',
			description:
				'Addresses, domains, URLs, e-mail addresses or hashes, plain or defanged: one, an array, or a list with commas or line breaks',
		}),
	),
	fieldName: shownWhen(
		{ source: ['field'] },
		textField(
			{
				displayName: FIELD.label,
				placeholder: 'e.g. destination.ip, url',
				description:
					'The input field that holds the indicators, or several separated by commas. Dot paths and arrays work.',
				hint: 'The name only, not an expression',
				requiresDataPath: 'multiple',
			},
			someText,
		),
	),
	...contentFields,
};
