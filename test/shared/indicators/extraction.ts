import type { Extraction } from '../../../nodes/shared/indicators/extract/sightings';
import { extractFromText } from '../../../nodes/shared/indicators/extract/text';

export const MD5 = 'ab'.repeat(16);
export const SHA1 = 'bc'.repeat(20);
export const SHA256 = 'cd'.repeat(32);
/** As long as an MD5, but no hash of a file. */
export const HEX32 = 'ef'.repeat(16);

export const valuesOf = ({ sightings }: Extraction) =>
	sightings.map(({ indicator }) => indicator.value);

export const placesOf = ({ sightings }: Extraction) =>
	Object.fromEntries(sightings.map(({ indicator, foundIn }) => [indicator.value, foundIn]));

export const extract = async (text: string) => valuesOf(await extractFromText(text, Infinity));
