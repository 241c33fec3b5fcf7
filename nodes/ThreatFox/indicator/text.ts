import type { Indicator } from '../../shared/indicators/parse/classify';
import { extractIndicators } from '../../shared/indicators/extract/text';
import { MAX_RESULTS } from '../../shared/limits';
import { badInput, describeValue, type Field } from '../../shared/fields/field';
import { checkIndicatorCount, checkTextSize } from '../../shared/fields/indicatorFields';
import type { Context } from '../../shared/runtime/operation';

const label = 'Text';

function textsIn(value: unknown): string[] {
	if (typeof value === 'string') return [value];
	return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Empty text has no indicators, but no value at all is a mistake. */
export const freeTextField: Field<string> = {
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
		return texts.join('\n');
	},
};

export async function indicatorsIn(text: string, { paced }: Context): Promise<Indicator[]> {
	const indicators = await extractIndicators(text, MAX_RESULTS + 1, paced);
	checkIndicatorCount(indicators.length, { label, name: 'text' });
	return indicators;
}
