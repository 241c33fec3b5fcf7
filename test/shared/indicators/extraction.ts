import * as items from '../../../nodes/shared/indicators/extract/item';
import type { Extraction } from '../../../nodes/shared/indicators/extract/occurrences';

export const extractFromItem = (
	item: unknown,
	limit: number,
	settings?: Partial<items.ItemSettings>,
) => items.extractFromItem(item, limit, { onAttachment: () => {}, ...settings });

export const MD5 = 'ab'.repeat(16);
export const SHA1 = 'bc'.repeat(20);
export const SHA256 = 'cd'.repeat(32);
/** As long as an MD5, but no hash of a file. */
export const HEX32 = 'ef'.repeat(16);

export const valuesOf = ({ occurrences }: Extraction) =>
	occurrences.map(({ indicator }) => indicator.value);

export const placesOf = ({ occurrences }: Extraction) =>
	Object.fromEntries(occurrences.map(({ indicator, foundIn }) => [indicator.value, foundIn]));

export const extract = async (text: string) => valuesOf(await extractFromItem(text, Infinity));
