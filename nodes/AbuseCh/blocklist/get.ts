import { defineOperation } from '../../shared/runtime/operation';
import { checkServices, FIELDS, OPTIONS } from './fields';
import { blocklist } from './list';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get blocklist',
	description:
		'Build one list over ThreatFox and URLhaus for a firewall, a resolver or a security product, newest first',
	query: 'GET of the full export and the online export, get_iocs, get_fplist',
	caveat:
		'The list holds only what abuse.ch lists and the settings let through. What it lacks is not thereby safe.',
	fields: FIELDS,
	options: OPTIONS,
	check: checkServices,
	async run(input, { client, hint }) {
		const list = await blocklist(client, input);
		if (input.format === 'rows') hint(String(list.omissions));
		return list.items.map((json) => ({ json }));
	},
});
