import { iocsOfSample } from '../../shared/services/threatFox/queries';
import { hashField } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { iocListFields, iocResults } from './list';

export const searchByHash = defineOperation({
	value: 'searchByHash',
	name: 'Search by Hash',
	action: 'Search IOCs by sample hash',
	description:
		'List the IOCs tied to a malware sample. The abuse.ch node also finds a hash that is itself an IOC.',
	query: 'search_hash',
	fields: { hash: hashField(['md5', 'sha256']), ...iocListFields() },
	run: async (input, context) =>
		iocResults(await iocsOfSample(context.client, input.hash), input, context),
});
