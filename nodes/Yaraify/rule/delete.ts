import type { IDataObject } from 'n8n-workflow';

import { confirmation, type Answer } from '../../shared/api/answers';
import { Failure } from '../../shared/base/failure';
import { defineOperation } from '../../shared/runtime/operation';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { ruleField } from '../dropdowns';

function deletion(answer: Answer): IDataObject {
	if (!answer.empty) return confirmation(answer);
	throw new Failure('refused', 'YARAify has no such rule of yours', 'Pick a rule from the list.');
}

export const deleteOwn = defineOperation({
	value: 'delete',
	name: 'Delete',
	action: 'Delete rule',
	description: 'Remove one of your own rules from YARAify for good',
	query: 'delete_yara_rule',
	caveat: null,
	fields: { rule: ruleField },
	async run({ rule }, { client, once }) {
		const query = { query: 'delete_yara_rule', yarahub_uuid: rule };
		await once('delete', () => client.write(YARAIFY, query, deletion));
		return [{ json: { deleted: true, yarahub_uuid: rule } }];
	},
});
