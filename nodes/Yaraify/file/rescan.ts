import { SCAN_VIEW, withFile } from '../../shared/services/yaraify/records/scan';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { hashTypeOf } from '../../shared/indicators/parse/classify';
import { hashField } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { outputFields, present } from '../../shared/fields/output';
import { readAcceptedTask } from '../task/accepted';
import { outcomeOf, waitField, waitTimeout } from '../task/wait';

export const rescan = defineOperation({
	value: 'rescan',
	name: 'Rescan',
	action: 'Rescan file',
	description: "Scan a file that YARAify already has again, with today's rules",
	query: 'rescan_file, get_results',
	fields: { hash: hashField(), wait: waitField(true), ...outputFields(SCAN_VIEW) },
	options: { waitTimeout },
	async run(input, { client, once }) {
		const query = { query: 'rescan_file', hash: input.hash };
		const queued = await once('rescan', () => client.write(YARAIFY, query, readAcceptedTask));
		const sha256 = hashTypeOf(input.hash) === 'sha256' ? input.hash : queued.fields.sha256_hash;
		const file = { ...queued.fields, sha256_hash: sha256 };
		const result = withFile(await outcomeOf(client, queued, input), file);
		return [{ json: present(result, SCAN_VIEW, input) }];
	},
});
