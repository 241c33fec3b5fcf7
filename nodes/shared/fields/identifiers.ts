import { z } from 'zod';

import type { Schema } from '../base/records';
import { hashTypeOf, type HashType } from '../indicators/parse/classify';
import { isReadable, plainText, readIndicator } from '../indicators/parse/typed';
import { splitEntry } from '../indicators/parse/typedList';
import { someText, textField, type Field } from './field';

const SEVERAL = 'takes one value, but holds several. Give each its own input item';

/** A service would take a list for one value, and find nothing. */
function holdsOneValue(text: string): boolean {
	const indicators = [...splitEntry(text.slice(0, 10_000))].map(readIndicator).filter(isReadable);
	return indicators.length < 2 && !/[\r\n]/.test(text);
}

/** One value, without the separators, quotes, invisible characters and defanging that pasting brings along. */
export const pastedText: Schema<string> = someText
	.transform((text) => text.replace(/^[\s,;|]+|(?<![\s,;|])[\s,;|]+$/g, ''))
	.refine(holdsOneValue, SEVERAL)
	.transform(plainText)
	.pipe(someText);

/** A tag or a family, which never holds a comma. */
export const oneName: Schema<string> = pastedText.refine((name) => !/[,;|]/.test(name), SEVERAL);

/** A part of an IOC, a file type or a signature. Only a URL's path may hold a separator. */
export const oneWord: Schema<string> = pastedText.refine(
	(text) => !/^[^/]*[\s,;|]|\s/.test(text),
	SEVERAL,
);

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

function hexDigits(length: number): Schema<string> {
	const pattern = new RegExp(`^[\\da-f]{${length}}$`);
	return lowerCaseText.refine((text) => pattern.test(text), `must be ${length} hexadecimal digits`);
}

/** Keeps its case: the services list a TLSH in capitals and a telfhash in small letters. */
const localityHash: Schema<string> = pastedText.refine(
	(text) => /^(t1)?[\da-f]{70}$/i.test(text),
	'must be 70 hexadecimal digits, usually after T1',
);

/** The hashes that find similar files. YARAify and MalwareBazaar name them alike. */
export const SIMILARITY_HASHES = {
	imphash: { name: 'Imphash', field: 'imphash', term: hexDigits(32) },
	tlsh: { name: 'TLSH', field: 'tlsh', term: localityHash },
	telfhash: { name: 'Telfhash', field: 'telfhash', term: localityHash },
	gimphash: { name: 'Gimphash', field: 'gimphash', term: hexDigits(64) },
	iconDhash: { name: 'Icon Dhash', field: 'dhash_icon', term: hexDigits(16) },
};

export const numericId: Schema<string> = pastedText.refine(
	(id) => /^[1-9]\d{0,14}$/.test(id),
	'must be a whole number above 0',
);
