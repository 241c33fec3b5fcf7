import { isIP } from 'node:net';

import { json, type Reply } from './replies';

const PER_REQUEST = 500;
const ACTIONS = ['Allowed', 'Audit', 'Warn', 'Block', 'BlockAndRemediate'];
const SEVERITIES = ['Informational', 'Low', 'Medium', 'High'];
const REQUIRED = ['indicatorValue', 'indicatorType', 'action', 'title', 'description'];
const INTERNAL = /^(10|127|192\.168|172\.(1[6-9]|2\d|3[01]))\./;

const hex = (length: number) => (value: string) => new RegExp(`^[\\da-f]{${length}}$`).test(value);

const TYPES: Record<string, (value: string) => boolean> = {
	IpAddress: (value) => isIP(value) > 0 && !INTERNAL.test(value),
	DomainName: (value) => /^[a-z\d][\w.-]*\.[a-z\d-]+$/.test(value),
	Url: (value) => /^https?:\/\/[!-~]+$/.test(value) && value.length <= 800,
	FileMd5: hex(32),
	FileSha1: hex(40),
	FileSha256: hex(64),
};

type Indicator = Record<string, string> & { generateAlert?: boolean };

const isWellFormed = (indicator: Indicator) =>
	REQUIRED.every((key) => typeof indicator[key] === 'string' && indicator[key] !== '') &&
	indicator.indicatorType in TYPES &&
	ACTIONS.includes(indicator.action) &&
	SEVERITIES.includes(indicator.severity ?? 'Low');

/** Microsoft Defender for Endpoint's import of indicators, as its documentation describes it. */
export class DefenderService {
	readonly requestsPerMinute = 30;
	capacity = 15_000;
	/** By value. A repeat updates. */
	indicators = new Map<string, Indicator>();
	/** Values that fail inside an HTTP 200, and the reason given for each. */
	refused = new Map<string, string>();

	private failureOf(indicator: Indicator) {
		const { indicatorValue: value, indicatorType: type, action, expirationTime } = indicator;
		if (!TYPES[type](value)) return `The value is no valid ${type}`;
		if (action === 'Audit' && indicator.generateAlert !== true) return 'Audit needs generateAlert';
		if (action === 'BlockAndRemediate' && !type.startsWith('File'))
			return 'Only files can be remediated';
		if (expirationTime !== undefined && !(Date.parse(expirationTime) > Date.now()))
			return 'The expiration time is not in the future';
		if (this.indicators.size >= this.capacity && !this.indicators.has(value))
			return 'The tenant holds its maximum of indicators';
		return this.refused.get(value) ?? null;
	}

	answer({ Indicators: batch }: Record<string, unknown>): Reply {
		const fits = Array.isArray(batch) && batch.length > 0 && batch.length <= PER_REQUEST;
		if (!fits || !batch.every(isWellFormed))
			return json({ error: { code: 'InvalidRequestBody', message: 'The body is invalid' } }, 400);
		const value = batch.map((indicator: Indicator) => {
			const failureReason = this.failureOf(indicator);
			if (!failureReason) this.indicators.set(indicator.indicatorValue, indicator);
			const id = failureReason ? null : `${this.indicators.size}`;
			return { id, indicator: indicator.indicatorValue, isFailed: !!failureReason, failureReason };
		});
		return json({ value });
	}
}
