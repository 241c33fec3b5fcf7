import { bytes, json, type Reply } from './replies';

const PER_REQUEST = 100;
const REQUIRED = [
	'id',
	'spec_version',
	'created',
	'modified',
	'pattern',
	'pattern_type',
	'valid_from',
];
/** Sentinel takes other patterns too, but its rules then find no value to match on. */
const ONE_COMPARISON = /^\[[\w-]+:[\w.'-]+ = '((?:[^'\\]|\\['\\])+)'\]$/;

type StixObject = Record<string, string> & { confidence?: number };

/** Microsoft Sentinel's upload of STIX indicators, as its documentation describes it. */
export class SentinelService {
	/** By source and id. The newest counts. */
	indicators = new Map<string, StixObject & { observableValue?: string }>();
	/** Values that fail inside an HTTP 200, and the reason given for each. */
	refused = new Map<string, string>();

	private errorsOf(object: StixObject, value = '') {
		const { type, confidence = 0, valid_from, valid_until } = object;
		return [
			type !== 'indicator' && `The type ${type} is not taken`,
			...REQUIRED.map((key) => !object[key] && `${key} is missing`),
			valid_until <= valid_from && 'valid_until is not after valid_from',
			!(Number.isInteger(confidence) && confidence >= 0 && confidence <= 100) &&
				'confidence is no whole number from 0 to 100',
			this.refused.get(value),
		].filter(Boolean);
	}

	answer({ sourcesystem: source, stixobjects: batch }: Record<string, unknown>): Reply {
		const fits = Array.isArray(batch) && batch.length > 0 && batch.length <= PER_REQUEST;
		if (!fits || typeof source !== 'string' || source === 'Microsoft Sentinel')
			return json({ statusCode: 400, message: 'The body is invalid' }, 400);
		const errors = batch.flatMap((object: StixObject, recordIndex) => {
			const value = ONE_COMPARISON.exec(object.pattern)?.[1].replace(/\\(.)/g, '$1');
			const errorMessages = this.errorsOf(object, value);
			if (errorMessages.length > 0) return { recordIndex, errorMessages };
			this.indicators.set(
				`${source} ${object.id}`,
				Object.assign(object, { observableValue: value }),
			);
			return [];
		});
		return errors.length > 0 ? json({ errors }) : bytes('');
	}
}
