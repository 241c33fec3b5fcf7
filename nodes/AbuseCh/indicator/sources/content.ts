import type { IDataObject } from 'n8n-workflow';

import { MAX_RESULTS, MAX_TEXT_BYTES } from '../../../shared/base/limits';
import { badInput, describeValue } from '../../../shared/fields/field';
import { checkIndicatorCount, checkTextSize } from '../../../shared/fields/indicatorFields';
import { extractFromItem } from '../../../shared/indicators/extract/item';
import { textBytesOf } from '../../../shared/indicators/extract/pastedMail';
import { extractFromText, type TextSettings } from '../../../shared/indicators/extract/text';
import { extracted, type Candidates } from './candidates';
import { TEXT } from './fields';
import { withoutWebhookDetails } from './webhookItem';

/** One more than is allowed, so that the excess shows. */
const LIMIT = MAX_RESULTS + 1;

/** Empty text has no indicators, but no value at all is a mistake. */
export async function inText(
	given: unknown,
	settings: TextSettings & { skipInvalid?: boolean },
): Promise<Candidates> {
	const text = settings.skipInvalid ? (given ?? '') : given;
	if (text === undefined || text === null)
		throw badInput(TEXT.label, TEXT.name, 'has no value', describeValue(text));
	// A `data:` URI has the limits of files.
	if (typeof text === 'string' && textBytesOf(text) > MAX_TEXT_BYTES) checkTextSize([text], TEXT);
	const { occurrences, failures } = await (typeof text === 'string'
		? extractFromText(text, LIMIT, settings)
		: extractFromItem(text, LIMIT, settings));
	checkIndicatorCount(occurrences.length, TEXT);
	const unplaced = occurrences.map(({ indicator }) => ({ indicator, foundIn: [] }));
	return extracted({ occurrences: unplaced, failures });
}

export async function inJson(json: IDataObject, settings: TextSettings): Promise<Candidates> {
	const extraction = await extractFromItem(withoutWebhookDetails(json), LIMIT, settings);
	checkIndicatorCount(extraction.occurrences.length, { label: 'Source', name: 'source' });
	return extracted(extraction);
}
