import type {
	IBinaryData,
	IExecuteFunctions,
	IExecuteSingleFunctions,
	INodeExecutionData,
} from 'n8n-workflow';

import type { ParameterHost } from '../fields/parameters';

/** One input item. n8n's router gives a context for each, and the batch path one for all. */
export interface InputItem extends ParameterHost {
	index: number;
	data: INodeExecutionData;
	assertBinaryData(path: string): IBinaryData;
	getBinaryDataBuffer(path: string): Promise<Buffer>;
}

export function routedItem(host: IExecuteSingleFunctions): InputItem {
	return {
		index: host.getItemIndex(),
		data: host.getInputData(),
		getNodeParameter: (name, fallback) => host.getNodeParameter(name, fallback),
		assertBinaryData: (path) => host.helpers.assertBinaryData(path),
		getBinaryDataBuffer: (path) => host.helpers.getBinaryDataBuffer(path),
	};
}

export function batchItem(
	host: IExecuteFunctions,
	data: INodeExecutionData,
	index: number,
): InputItem {
	return {
		index,
		data,
		getNodeParameter: (name, fallback) => host.getNodeParameter(name, index, fallback),
		assertBinaryData: (path) => host.helpers.assertBinaryData(index, path),
		getBinaryDataBuffer: (path) => host.helpers.getBinaryDataBuffer(index, path),
	};
}
