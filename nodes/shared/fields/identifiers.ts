import { z } from 'zod';

import type { Schema } from '../records';
import { hashTypeOf, type HashType } from '../indicators/parse/classify';
import { plainText } from '../indicators/parse/typed';
import { someText, textField, type Field } from './field';

/** Without the quotes, invisible characters and defanging that pasting brings along. */
export const pastedText: Schema<string> = someText.transform(plainText).pipe(someText);

export const lowerCaseText: Schema<string> = pastedText.transform((text) => text.toLowerCase());

export const uuid: Schema<string> = lowerCaseText.pipe(z.string().uuid('must be a UUID'));

const HASH_NAMES: Record<HashType, string> = {
	md5: 'MD5',
	sha1: 'SHA1',
	sha256: 'SHA256',
	sha3_384: 'SHA3-384',
};

export function hashField(
	types: HashType[] = ['md5', 'sha1', 'sha256', 'sha3_384'],
): Field<string> {
	const names = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
		types.map((type) => HASH_NAMES[type]),
	);
	return textField(
		{
			displayName: 'Hash',
			placeholder: 'e.g. 0123456789abcdef…',
			hint: names,
			description: `The file's ${names} hash`,
		},
		lowerCaseText.refine(
			(hash) => types.some((type) => type === hashTypeOf(hash)),
			`must be a whole ${names} hash`,
		),
	);
}

/** Whoever holds an identifier sees its tasks, so it is shown as a password. */
export const IDENTIFIER = {
	displayName: 'Identifier',
	typeOptions: { password: true },
	description: 'A private identifier from Create Identifier, which groups your scans',
};
