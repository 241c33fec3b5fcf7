import { SAMPLE_PASSWORD } from '../base/archive';
import { notice, shownWhen, someText, switchField, textField } from './field';
import { hashField } from './identifiers';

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

/** For a service whose zips are encrypted. */
export const sampleFields = {
	hash: hashField(['sha256']),
	extract: switchField({
		displayName: 'Extract',
		description: 'Whether to decrypt the zip and give the file itself',
		hint: `The zip's password is "${SAMPLE_PASSWORD}"`,
	}),
	malwareNotice: shownWhen(
		{ extract: [true] },
		notice(
			"The extracted file is live malware. n8n stores it unencrypted with the execution, where it can set off the host's antivirus.",
		),
	),
	binaryPropertyName: outputBinaryField,
};
