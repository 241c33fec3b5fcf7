import type { IDataObject } from 'n8n-workflow';

import { excerpt, type Failure } from '../../shared/failure';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { wholeIndicator } from '../../shared/indicators/parse/typedList';
import { isReadable, readIndicator } from '../../shared/indicators/parse/typed';
import {
	badInput,
	choiceField,
	shownWhen,
	someText,
	textField,
	type Values,
} from '../../shared/fields/field';
import {
	checkTextSize,
	listField,
	readList,
	type Parameter,
	type TypedList,
} from '../../shared/fields/indicatorFields';
import type { Context } from '../../shared/runtime/operation';
import { valueAt } from './itemFields';
import { freeTextField, indicatorsIn } from './text';

export const sourceFields = {
	source: choiceField(
		{ displayName: 'Source', default: 'value', description: 'Where the indicators come from' },
		[
			{ name: 'Value', value: 'value', description: 'One indicator, an array or a typed list' },
			{
				name: 'Input Field',
				value: 'field',
				description: 'A field of each input item. The fast way for thousands of rows.',
			},
			{ name: 'Text', value: 'text', description: 'Free text, such as a report or a mail body' },
		],
	),
	value: shownWhen(
		{ source: ['value'] },
		listField({
			displayName: 'Value',
			typeOptions: { rows: 3 },
			placeholder: 'e.g. bad[.]example, 192.0.2.7',
			description:
				'Addresses, domains, URLs, e-mail addresses or hashes, plain or defanged: one, an array, or a list with commas or line breaks',
			hint: 'For thousands of rows, Source "Input Field" is much faster than an expression',
		}),
	),
	fieldName: shownWhen(
		{ source: ['field'] },
		textField(
			{
				displayName: 'Field Name',
				placeholder: 'e.g. destination.ip',
				description: 'The input field that holds the indicators. Dot paths and arrays work.',
				hint: 'The name only, not an expression: that is what makes this fast',
				requiresDataPath: 'single',
			},
			someText,
		),
	),
	text: shownWhen({ source: ['text'] }, freeTextField),
};

export interface Candidates {
	/** In the order given, with a failure in the place of each value that is no indicator. */
	indicators: Array<Indicator | Failure>;
	isList: boolean;
}

function candidatesIn({ entries, isList }: TypedList, { label, name }: Parameter): Candidates {
	const indicators = entries.map((entry) => {
		const reading = readIndicator(entry);
		if (isReadable(reading)) return reading;
		const value = excerpt(entry);
		return badInput(
			label,
			name,
			'holds something that is not an indicator',
			`"${value}" ${reading.problem}.`,
		).amend({ value });
	});
	return { indicators, isList };
}

function candidatesInField(item: IDataObject, fieldName: string): Candidates {
	const parameter = { label: 'Field Name', name: 'fieldName' };
	const content = valueAt(item, fieldName);
	const fault = (what: string, advice: string): Failure =>
		badInput(parameter.label, parameter.name, what, advice);
	if (content === undefined) {
		throw fault(
			'names a field that is missing from the item',
			`There is no "${excerpt(fieldName)}". Give the field's name, not its value.`,
		);
	}
	if (content === null || (typeof content === 'string' && content.trim() === '')) {
		throw fault(
			'names a field that is empty',
			`"${excerpt(fieldName)}" has no value in this item.`,
		);
	}
	if (typeof content === 'string') {
		checkTextSize([content], parameter);
		// A field's text is data, not typing: when it is one URL, no comma in it splits it.
		const whole = wholeIndicator(content);
		if (whole) return { indicators: [whole], isList: false };
	}
	return candidatesIn(readList(content, parameter), parameter);
}

export async function candidatesOf(
	{ value, fieldName = '', text }: Values<typeof sourceFields>,
	context: Context,
): Promise<Candidates> {
	if (text !== undefined) return { indicators: await indicatorsIn(text, context), isList: true };
	return await context.paced(() =>
		value
			? candidatesIn(value, { label: 'Value', name: 'value' })
			: candidatesInField(context.host.getInputData().json, fieldName),
	);
}
