import { SCAN_VIEW, withFile } from '../../shared/api/records/scan';
import { rescanFile } from '../../shared/api/yaraify/scans';
import { hashTypeOf } from '../../shared/indicators/classify';
import { hashField } from '../../shared/operation/identifiers';
import { defineOperation } from '../../shared/operation/operation';
import { outputFields, present } from '../../shared/operation/output';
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
