import type { Extraction } from '../../../nodes/shared/indicators/extract/occurrences';
import { extractFromText } from '../../../nodes/shared/indicators/extract/text';

export const MD5 = 'ab'.repeat(16);
export const SHA1 = 'bc'.repeat(20);
export const SHA256 = 'cd'.repeat(32);
/** As long as an MD5, but no hash of a file. */
export const HEX32 = 'ef'.repeat(16);

export const valuesOf = ({ occurrences }: Extraction) =>
	occurrences.map(({ indicator }) => indicator.value);

export const placesOf = ({ occurrences }: Extraction) =>
	Object.fromEntries(occurrences.map(({ indicator, foundIn }) => [indicator.value, foundIn]));

export const extract = async (text: string) => valuesOf(await extractFromText(text, Infinity));
