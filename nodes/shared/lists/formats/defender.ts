import type { IDataObject } from 'n8n-workflow';

import { HOUR_MS } from '../../base/time';
import { mapInTurns } from '../../base/turns';
import { resourceOf } from '../../indicators/match/iocIndex';
import type { IndicatorType } from '../../indicators/parse/classify';
import {
	expiresAt,
	expiryOf,
	familyLabel,
	withoutPort,
	type Group,
	type ListEntry,
} from '../entry';
import type { Reason } from '../omissions';
import { COMMON_TYPES, requestItems, type Format, type List } from './format';
import { isWebUrl } from './textLists';

/** Tells our indicators from the tenant's own. */
export const TITLE_PREFIX = 'abuse.ch: ';
export const PER_REQUEST = 500;
const PER_TENANT = 15_000;
/** Microsoft documents no lengths. This is the longest value that other clients send. */
const LONGEST_VALUE = 800;

const INDICATOR_TYPES: Partial<Record<IndicatorType, string>> = {
	'ip:port': 'IpAddress',
	domain: 'DomainName',
	url: 'Url',
	md5: 'FileMd5',
	sha1: 'FileSha1',
	sha256: 'FileSha256',
};

function keyOf(entry: ListEntry): string {
	return entry.indicator.type === 'url' ? resourceOf(entry.indicator.value) : withoutPort(entry);
}

function objection(entry: ListEntry, maxAgeDays: number): Reason | undefined {
	const { type, host, value } = entry.indicator;
	if (value.length > LONGEST_VALUE) return 'too_long';
	if (host?.startsWith('_') || (type === 'url' && !isWebUrl(entry))) return 'unsupported_value';
	// It would have expired by the time that its request is sent.
	return expiryOf(entry, maxAgeDays) < Date.now() + HOUR_MS ? 'too_old' : undefined;
}

function indicatorOf(group: Group, { maxAgeDays, action = 'Audit' }: List): IDataObject {
	const [{ publisher, record, indicator }] = group.entries;
	const isFile = indicator.host === undefined;
	return {
		indicatorValue: group.key,
		indicatorType: INDICATOR_TYPES[indicator.type],
		action: action === 'BlockAndRemediate' && !isFile ? 'Block' : action,
		title: TITLE_PREFIX + familyLabel(group),
		description: `Listed by ${publisher.name}: ${record.link}`,
		expirationTime: expiresAt(group, maxAgeDays),
		severity: 'Medium',
		// Audit demands it.
		generateAlert: true,
	};
}

export function importItems(indicators: IDataObject[], notes: IDataObject): IDataObject[] {
	return requestItems(indicators, PER_REQUEST, (batch) => ({ Indicators: batch }), notes);
}

export const defender: Format = {
	name: 'Microsoft Defender for Endpoint',
	description: 'An item for each request to its import API, with up to 500 indicators',
	types: COMMON_TYPES,
	objection,
	keyOf,
	capacity: { entries: PER_TENANT, holder: 'a Defender tenant', usualCap: 10_000 },
	async write(list) {
		const indicators = await mapInTurns(list.groups, (group) => indicatorOf(group, list));
		return importItems(indicators, list.notes);
	},
};
