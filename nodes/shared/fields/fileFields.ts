import { someText, textField } from './field';

export const INPUT_FIELD = {
	displayName: 'Input Data Field Name',
	default: 'data',
	placeholder: 'e.g. data',
};

export const outputBinaryField = textField(
	{
		displayName: 'Output Data Field Name',
		default: 'data',
		description: 'The binary field to put the file in',
	},
	someText,
);
