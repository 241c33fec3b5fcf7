import type { Indicator } from '../../shared/indicators/classify';
import { extractIndicators } from '../../shared/indicators/extract';
import { MAX_RESULTS } from '../../shared/limits';
import { badInput, describeValue, type Field } from '../../shared/operation/field';
import { checkIndicatorCount, checkTextSize } from '../../shared/operation/indicatorFields';

const label = 'Text';

function textsIn(value: unknown): string[] {
	if (typeof value === 'string') return [value];
	return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Reads as the indicators in it. Empty text has none, but no value at all is a mistake. */
export const indicatorsInText: Field<Indicator[]> = {
	property: {
		displayName: label,
		type: 'string',
		typeOptions: { rows: 6 },
		default: '',
		required: true,
		placeholder: 'e.g. Beacon to hxxps://bad[.]example/gate from 192.0.2.7',
		description:
			'A report, mail body, HTML page or log of up to 10 MB. Of an object, all text values are read.',
	},
	read(value, name) {
		if (value === undefined || value === null)
			throw badInput(label, name, 'has no value', describeValue(value));
		const texts = textsIn(value);
		checkTextSize(texts, { label, name });
		const indicators = extractIndicators(texts.join('\n'), MAX_RESULTS + 1);
		checkIndicatorCount(indicators.length, { label, name });
		return indicators;
	},
};
