import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../shared/api/client';
import { distinctBy } from '../../shared/base/distinct';
import { asText, isRecord } from '../../shared/base/records';
import { HOUR_MS } from '../../shared/base/time';
import { forEachInTurns, mapInTurns } from '../../shared/base/turns';
import { badInput, describeValue } from '../../shared/fields/field';
import { RENEW_WITHIN_MS } from '../../shared/lists/entry';
import { importItems, PER_REQUEST, TITLE_PREFIX } from '../../shared/lists/formats/defender';
import { requestItems } from '../../shared/lists/formats/format';
import type { BlocklistInput } from './fields';
import { canonical, type Changes } from './groupChanges';
import { blocklist } from './list';

type DefenderIndicator = IDataObject & { indicatorValue: string };

function readIndicator(entry: unknown): DefenderIndicator {
	if (isRecord(entry) && asText(entry.indicatorValue) && entry.id && 'title' in entry)
		return entry as DefenderIndicator;
	const advice = `${describeValue(entry)}. Pass on the answers to GET /api/indicators, in which each has id, indicatorValue, action, title and expirationTime.`;
	throw badInput('Held Field', 'heldField', "must hold Defender's indicators", advice);
}

const isOurs = ({ title }: DefenderIndicator): boolean =>
	asText(title)?.startsWith(TITLE_PREFIX) === true;

/** An import is spared until the entry is about to expire, and while it would gain next to nothing. */
function needsRenewal(held: DefenderIndicator, wanted: DefenderIndicator): boolean {
	const endOf = ({ expirationTime }: DefenderIndicator): number =>
		Date.parse(asText(expirationTime) ?? '');
	return endOf(held) < Date.now() + RENEW_WITHIN_MS && endOf(wanted) > endOf(held) + HOUR_MS;
}

/** The requests that make a tenant hold the list. Deletes come first, since they make room. */
export async function defenderChanges(
	client: Client,
	input: BlocklistInput,
	entries: unknown[],
): Promise<Changes> {
	// Pages overlap when the tenant changes between two of them.
	const held = distinctBy(entries.map(readIndicator), ({ id }) => id);
	const others = held.filter((indicator) => !isOurs(indicator));
	const taken = await mapInTurns(others, ({ indicatorValue }) => canonical(indicatorValue));
	const { items, notes } = await blocklist(client, input, taken);
	const indicators = items.flatMap(
		({ body }) => (body as IDataObject).Indicators as DefenderIndicator[],
	);
	const wanted = new Map(indicators.map((indicator) => [indicator.indicatorValue, indicator]));

	const toImport = new Set(indicators);
	const matched = new Set<DefenderIndicator>();
	const toDelete: string[] = [];
	let removed = 0;
	await forEachInTurns(held.filter(isOurs), (own) => {
		const match = wanted.get(own.indicatorValue) ?? wanted.get(canonical(own.indicatorValue));
		if (!match) removed++;
		// An import with another action would make a second indicator, and leave this one in force.
		if (!match || match.action !== own.action || matched.has(match))
			toDelete.push(`${own.id as string}`);
		else {
			matched.add(match);
			if (!needsRenewal(own, match)) toImport.delete(match);
		}
	});
	const deletion = { change: 'delete', path: '/api/indicators/BatchDelete', ...notes };
	const results = [
		...requestItems(toDelete, PER_REQUEST, (IndicatorIds) => ({ IndicatorIds }), deletion),
		...importItems([...toImport], { change: 'import', path: '/api/indicators/import', ...notes }),
	];
	return { results, held: held.length - others.length, removed };
}
