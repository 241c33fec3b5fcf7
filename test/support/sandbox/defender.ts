import { isIP } from 'node:net';

import { bytes, json, type Reply } from './replies';

const PER_REQUEST = 500;
const PER_PAGE = 10_000;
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

const invalid = json(
	{ error: { code: 'InvalidRequestBody', message: 'The body is invalid' } },
	400,
);
const isBatch = (batch: unknown): batch is unknown[] =>
	Array.isArray(batch) && batch.length > 0 && batch.length <= PER_REQUEST;

/** Another action makes another indicator. */
const identityOf = ({ indicatorValue, action }: Indicator) => `${action} ${indicatorValue}`;

/** Microsoft Defender for Endpoint's indicators, as its documentation describes them. */
export class DefenderService {
	capacity = 15_000;
	private readonly stored = new Map<string, Indicator>();
	private lastId = 0;
	/** Values that fail inside an HTTP 200, and the reason given for each. */
	refused = new Map<string, string>();

	/** The active ones. An expired one is deleted. */
	get indicators() {
		this.expire();
		return [...this.stored.values()];
	}

	private expire() {
		for (const [identity, { expirationTime }] of this.stored)
			if (Date.parse(expirationTime) <= Date.now()) this.stored.delete(identity);
	}

	find(value: string) {
		return this.indicators.find(({ indicatorValue }) => indicatorValue === value);
	}

	/** A repeat updates. Tests use it for the tenant's own indicators too. */
	put(indicator: Indicator) {
		const id = this.stored.get(identityOf(indicator))?.id ?? `${++this.lastId}`;
		this.stored.set(identityOf(indicator), Object.assign({}, indicator, { id }));
		return id;
	}

	private failureOf(indicator: Indicator) {
		const { indicatorValue: value, indicatorType: type, action, expirationTime } = indicator;
		if (!TYPES[type](value)) return `The value is no valid ${type}`;
		if (action === 'Audit' && indicator.generateAlert !== true) return 'Audit needs generateAlert';
		if (action === 'BlockAndRemediate' && !type.startsWith('File'))
			return 'Only files can be remediated';
		if (expirationTime !== undefined && !(Date.parse(expirationTime) > Date.now()))
			return 'The expiration time is not in the future';
		if (this.stored.size >= this.capacity && !this.stored.has(identityOf(indicator)))
			return 'The tenant holds its maximum of indicators';
		return this.refused.get(value) ?? null;
	}

	import({ Indicators }: Record<string, unknown>): Reply {
		const batch = Indicators as Indicator[];
		if (!isBatch(batch) || !batch.every(isWellFormed)) return invalid;
		this.expire();
		const value = batch.map((indicator) => {
			const failureReason = this.failureOf(indicator);
			const id = failureReason ? null : this.put(indicator);
			return { id, indicator: indicator.indicatorValue, isFailed: !!failureReason, failureReason };
		});
		return json({ value });
	}

	/** A page that is followed by another names it. */
	list(url: URL): Reply {
		const [top, skip] = ['$top', '$skip'].map((name) => Number(url.searchParams.get(name)));
		if (!(top >= 0 && top <= PER_PAGE && skip >= 0)) return invalid;
		const [all, end] = [this.indicators, skip + (top || PER_PAGE)];
		const next = !top && end < all.length && `${url.origin}${url.pathname}?$skip=${end}`;
		return json({ value: all.slice(skip, end), ...(next && { '@odata.nextLink': next }) });
	}

	/** If one of them is gone, none is deleted. */
	delete({ IndicatorIds: ids }: Record<string, unknown>): Reply {
		if (!isBatch(ids) || !ids.every((id) => typeof id === 'string')) return invalid;
		const named = new Set(ids);
		const found = this.indicators.filter(({ id }) => named.has(id));
		if (found.length < ids.length) return json({ error: { code: 'ResourceNotFound' } }, 404);
		for (const indicator of found) this.stored.delete(identityOf(indicator));
		return bytes('', 204);
	}
}
