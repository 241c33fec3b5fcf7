import { MAX_RESULTS, MAX_TEXT_BYTES } from '../../../shared/base/limits';
import { badInput, describeValue } from '../../../shared/fields/field';
import {
	checkIndicatorCount,
	checkTextSize,
	type Parameter,
} from '../../../shared/fields/indicatorFields';
import { extractFromItem, type ItemSettings } from '../../../shared/indicators/extract/item';
import { textBytesOf } from '../../../shared/indicators/extract/pastedMail';
import { extracted, type Candidates } from './candidates';
import { TEXT } from './fields';

export type SourceSettings = ItemSettings & { skipInvalid?: boolean };

/** Searches a text or any JSON. `foundIn` takes the place of the paths in it. */
export async function inContent(
	content: unknown,
	parameter: Parameter,
	settings: SourceSettings,
	foundIn?: string[],
): Promise<Candidates> {
	// One more than is allowed, so that the excess shows.
	const { occurrences, failures } = await extractFromItem(content, MAX_RESULTS + 1, settings);
	checkIndicatorCount(occurrences.length, parameter);
	const placed = foundIn
		? occurrences.map(({ indicator }) => ({ indicator, foundIn }))
		: occurrences;
	return extracted({ occurrences: placed, failures });
}

/** Empty text has no indicators, but no value at all is a mistake. */
export async function inText(text: unknown, settings: SourceSettings): Promise<Candidates> {
	if ((text === undefined || text === null) && !settings.skipInvalid)
		throw badInput(TEXT.label, TEXT.name, 'has no value', describeValue(text));
	// A `data:` URI has the limits of files.
	if (typeof text === 'string' && textBytesOf(text) > MAX_TEXT_BYTES) checkTextSize([text], TEXT);
	return await inContent(text, TEXT, settings, []);
}
