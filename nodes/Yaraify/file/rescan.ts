import { SCAN_VIEW, withFile } from '../../shared/services/yaraify/records/scan';
import { rescanFile } from '../../shared/services/yaraify/queries/scans';
import { hashTypeOf } from '../../shared/indicators/parse/classify';
import { hashField } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { outputFields, present } from '../../shared/fields/output';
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
		const queued = await once('rescan', () => rescanFile(client, input.hash));
		const sha256Hash = hashTypeOf(input.hash) === 'sha256' ? input.hash : queued.fields.sha256_hash;
		const result = withFile(await outcomeOf(client, queued, input), {
			...queued.fields,
			sha256_hash: sha256Hash,
		});
		return [{ json: present(result, SCAN_VIEW, input) }];
	},
});
