import { excerpt } from '../../shared/base/failure';
import { formatCount } from '../../shared/base/limits';
import { badInput, someText, switchField, textField } from '../../shared/fields/field';
import { defineOperation, type InputItem } from '../../shared/runtime/operation';
import { valueAt } from '../indicator/sources/itemFields';
import { defenderChanges } from './defenderChanges';
import { checkServices, FIELDS, formatField, OPTIONS } from './fields';
import { groupChanges } from './groupChanges';

/** On a smaller device, half of the entries can well go at once. */
const GUARDED_FROM = 100;

/** What all items have in the field. An empty item is how n8n passes on that a node found nothing. */
function heldIn(items: InputItem[], heldField: string): unknown[] {
	const found = items.map(({ data }) => valueAt(data.json, heldField));
	const filled = items.find(({ data }) => Object.keys(data.json).length > 0);
	if (!filled || found.some((value) => value !== undefined))
		return found.flat(Infinity).filter((value) => value !== undefined && value !== null);
	const advice = `No input item has "${excerpt(heldField)}". The first has: ${excerpt(Object.keys(filled.data.json).join(', '))}`;
	throw badInput('Held Field', 'heldField', 'names no field of the input', advice);
}

export const getChanges = defineOperation({
	value: 'getChanges',
	name: 'Get Changes',
	action: 'Get blocklist changes',
	description:
		'Compare what a firewall group or a Defender tenant holds now with the blocklist, and give what to add and to remove',
	query: 'GET of the full export and the online export, get_iocs, get_fplist',
	caveat: 'These changes have not been made. What the list lacks is not thereby safe.',
	fields: {
		...FIELDS,
		format: formatField(['ips', 'domains', 'urls', 'hashes', 'defender']),
		heldField: textField(
			{
				displayName: 'Held Field',
				default: 'value',
				placeholder: 'e.g. members.address',
				description:
					'The input field with what the device holds now, over all input items. A dot path reads arrays.',
			},
			someText,
		),
	},
	options: {
		...OPTIONS,
		allowLargeRemoval: switchField({
			displayName: 'Allow Large Removal',
			description: `Whether to remove over half of the held entries, when there are ${GUARDED_FROM} or more`,
		}),
	},
	check: checkServices,
	async run({ heldField, ...input }, { client, item, items }) {
		// All items together are the device, so there is one answer.
		if (item !== items[0]) return [];
		const changesOf = input.format === 'defender' ? defenderChanges : groupChanges;
		const { results, held, removed } = await changesOf(client, input, heldIn(items, heldField));
		if (held < GUARDED_FROM || removed <= held / 2 || input.options.allowLargeRemoval)
			return results.map((json) => ({ json }));
		throw badInput(
			'Allow Large Removal',
			'options.allowLargeRemoval',
			'is off, and over half of the held entries would be removed',
			`That is ${formatCount(removed)} of ${formatCount(held)}. Check the format, the filters and Held Field. If it is right, switch the option on for one run.`,
		);
	},
});
