import { SCAN_VIEW } from '../../shared/services/yaraify/records/scan';
import { fileHistory } from '../../shared/services/yaraify/queries/scans';
import { hashField } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { foundOrNot, outputFields } from '../../shared/fields/output';

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up file by hash',
	description: 'Get the matches of all earlier scans of a file, without uploading it',
	query: 'lookup_hash',
	fields: { hash: hashField(), ...outputFields(SCAN_VIEW) },
	run: async (input, { client }) =>
		foundOrNot(await fileHistory(client, input.hash), SCAN_VIEW, input, { hash: input.hash }),
});
