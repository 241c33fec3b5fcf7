import * as items from '../../../nodes/shared/indicators/extract/item';
import type { Extraction } from '../../../nodes/shared/indicators/extract/occurrences';
import * as texts from '../../../nodes/shared/indicators/extract/text';

type Settings = Partial<texts.TextSettings>;
const NO_FILES = { onAttachment: () => {} };

export const extractFromText = (text: string, limit: number, settings?: Settings) =>
	texts.extractFromText(text, limit, { ...NO_FILES, ...settings });
export const extractFromItem = (item: unknown, limit: number, settings?: Settings) =>
	items.extractFromItem(item, limit, { ...NO_FILES, ...settings });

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
