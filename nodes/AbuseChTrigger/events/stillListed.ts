import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../../shared/base/failure';
import { caveatKeys } from '../../shared/base/records';
import { subjectOf } from '../../shared/indicators/match/iocValue';
import { classify, type Indicator } from '../../shared/indicators/parse/classify';
import type { Feed } from '../../shared/lists/feed';
import { kindTest, policyOf } from '../../shared/services/feedFilters';
import type { FalsePositive } from '../../shared/services/hunting/falsePositive';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, type Filters } from '../../shared/services/threatFox/filters';
import { iocIndexOf, searchIocs } from '../../shared/services/threatFox/queries';
import { URL_FEED } from '../../shared/services/urlhaus/feed';
import { onlineUrls, urlIndexOf } from '../../shared/services/urlhaus/queries';
import type { Poll } from '../event';
import { fetchEach } from '../fetchEach';

export type CheckedRemoval = FalsePositive & {
	unblock?: string | null;
	still_listed?: boolean;
	/** The literal address of a removed URL, where nothing else keeps it in a blocklist. */
	unblock_address?: string | null;
};

/** What a blocklist held for the removal: an address has no port there, and only a URL keeps its case. */
function blockedValue({ host, entry_value, entry_type }: FalsePositive): string | null {
	return host ?? (entry_type === 'url' ? entry_value : entry_value?.toLowerCase())?.trim() ?? null;
}

/** Says of each removal whether the blocklists that have these filters would still hold its value. */
export async function withStillListed(
	poll: Poll<CheckedRemoval>,
	removals: FalsePositive[],
	filters: Filters,
): Promise<CheckedRemoval[]> {
	const { client } = poll;
	await checkFamilies(client, filters, []);
	const strict = { ...filters, excludeFalsePositives: true };
	const policy = await policyOf(client, strict, true);
	const passes = kindTest(filters);
	const lists = (type: Feed['type'], covering: IDataObject[], indicator: Indicator): boolean =>
		covering.some((raw) => {
			const record = type.toListing(type.normalize(raw));
			const subject = subjectOf(record.ioc);
			const isFit = !policy.objectionTo(type.publisher.name, record, subject);
			return isFit && policy.speaksFor(record, subject, indicator) && (!passes || passes(record));
		});
	let caveat: string | undefined;
	const isListed = async (indicator: Indicator | undefined): Promise<boolean> => {
		// No blocklist holds a malformed value, or one that must not be sent.
		if (!indicator || policy.exemptionOf(indicator)) return false;
		const { host, value } = indicator;
		const iocs = await searchIocs(client, host ?? value, !host);
		if (lists(IOC_FEED, (await iocIndexOf(iocs)).covering(indicator), indicator)) return true;
		const online = host ? await onlineUrls(client) : undefined;
		caveat ??= online?.caveat;
		const urls = online && (await urlIndexOf(online));
		if (urls && lists(URL_FEED, urls.covering(indicator), indicator)) return true;
		if (iocs.unreadable.length === 0) return false;
		throw new Failure(
			'unreadable',
			'ThreatFox sent a record that cannot be read',
			`It may still list the value. The record: ${iocs.unreadable[0]}`,
		);
	};
	const nameOf = ({ removal_id }: FalsePositive): string => `the removal ${removal_id}`;
	return await fetchEach(poll, removals, nameOf, async (removal) => {
		const unblock = blockedValue(removal);
		const indicator = classify(unblock ?? '');
		const host = indicator?.type === 'url' ? classify(indicator.host ?? '') : undefined;
		const isFree = host?.type === 'ip' && !(await isListed(host));
		const still_listed = await isListed(indicator);
		const unblock_address = isFree ? host.value : null;
		return { ...removal, unblock, still_listed, unblock_address, ...caveatKeys(caveat) };
	});
}
