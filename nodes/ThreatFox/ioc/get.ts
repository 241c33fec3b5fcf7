import { IOC_VIEW, normalizeIoc } from '../../shared/services/threatFox/ioc';
import { iocById } from '../../shared/services/threatFox/queries';
import { textField } from '../../shared/fields/field';
import { numericId } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { foundOrNot, outputFields } from '../../shared/fields/output';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get IOC',
	description: 'Fetch one IOC by its ID. Raw and Selected Fields add its comment and samples.',
	query: 'ioc',
	fields: {
		iocId: textField(
			{
				displayName: 'IOC ID',
				placeholder: 'e.g. 1234567',
				description: "The IOC's number in ThreatFox",
			},
			numericId,
		),
		...outputFields(IOC_VIEW),
	},
	async run(input, { client }) {
		const raw = await iocById(client, Number(input.iocId));
		return foundOrNot(raw && { raw, fields: normalizeIoc(raw) }, IOC_VIEW, input, {
			id: input.iocId,
		});
	},
});
