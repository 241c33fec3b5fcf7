import { forEachInTurns, nextTurn } from '../../base/turns';
import type { IndicatorType } from '../../indicators/parse/classify';
import { withoutPort } from '../entry';
import { policyObjection } from '../select';
import { ALL_TYPES, type Format } from './format';
import { addressOf } from './textLists';

type Section = 'ips' | 'domains' | 'urls' | 'hashes';

const SECTIONS: Partial<Record<IndicatorType, Section>> = {
	'ip:port': 'ips',
	domain: 'domains',
	url: 'urls',
};

/** The Blocklist output of the services' own nodes. */
export const sections: Format = {
	name: 'Blocklist',
	description: 'One item with sorted addresses, domains, URLs and hashes',
	types: ALL_TYPES,
	objection: ({ indicator }) => (indicator.type === 'email' ? 'email' : undefined),
	keyOf: withoutPort,
	async write({ groups, notes, policy }) {
		const values: Record<Section, Set<string>> = {
			ips: new Set(),
			domains: new Set(),
			urls: new Set(),
			hashes: new Set(),
		};
		await forEachInTurns(groups, ({ key, entries }) => {
			values[SECTIONS[entries[0].indicator.type] ?? 'hashes'].add(key);
			for (const address of entries.map(addressOf))
				if (address?.indicator.type === 'ip' && !policyObjection(policy, address))
					values.ips.add(address.value);
		});
		const sorted: Record<string, string[]> = {};
		for (const [section, members] of Object.entries(values)) {
			await nextTurn();
			sorted[section] = [...members].sort();
		}
		return [{ ...sorted, ...notes }];
	},
};
