import {
	choiceField,
	nameList,
	shownWhen,
	someText,
	textField,
	uncheckedField,
	type Choice,
	type Field,
} from '../../../shared/fields/field';
import { INPUT_FIELD } from '../../../shared/fields/fileFields';

export const SOURCE = { label: 'Source', name: 'source' };
export const VALUE = { label: 'Value', name: 'value' };
export const FIELD = { label: 'Field Name', name: 'fieldName' };
export const TEXT = { label: 'Text', name: 'text' };

/** Where the indicators are named. */
export const VALUE_SOURCES = [
	{ name: 'Value', value: 'value', description: 'One indicator, an array or a typed list' },
	{
		name: 'Input Field',
		value: 'field',
		description: 'Fields of each input item, such as the columns of a log',
	},
];

/** Where the indicators have to be searched for. */
export const CONTENT_SOURCES = [
	{ name: 'Text', value: 'text', description: 'Free text, such as a report or a mail body' },
	{
		name: 'Whole Item',
		value: 'item',
		description: 'All texts and files of the input item, such as an alert or a received mail',
	},
	{
		name: 'File',
		value: 'file',
		description:
			'Mails, archives, documents and texts, with all that is in them. Nothing is uploaded.',
	},
];

/** The first is the default. */
export function sourceField(sources: Array<Choice<string>>): Field<string> {
	const description = 'Where the indicators come from';
	return choiceField<string>(
		{ displayName: SOURCE.label, default: sources[0].value, description },
		sources,
	);
}

export const valueFields = {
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
};

const freeTextField = shownWhen(
	{ source: ['text'] },
	uncheckedField({
		displayName: TEXT.label,
		typeOptions: { rows: 6 },
		placeholder: 'e.g. Beacon to hxxps://bad[.]example/gate from 192.0.2.7',
		description:
			'A report, mail body, HTML page or log of up to 10 MB. Of an object, all text values are read.',
	}),
);

export const binaryFieldsField = textField(
	{
		...INPUT_FIELD,
		default: '*',
		description: 'The binary field to read, several separated by commas, or * for all of them',
	},
	nameList.refine((names) => names.length > 0, 'must not be empty'),
);

export const contentFields = {
	text: freeTextField,
	binaryPropertyName: shownWhen({ source: ['file'] }, binaryFieldsField),
};
