import { NodeApiError, NodeOperationError, type IDataObject, type INode } from 'n8n-workflow';

import { asFailure, type Failure } from '../failure';

const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function toNodeError(
	node: INode,
	error: unknown,
	itemIndex?: number,
): NodeApiError | NodeOperationError {
	const { kind, message, description: text, details } = asFailure(error);
	// The editor renders a description as HTML.
	const description = text.replace(/[&<>]/g, (sign) => HTML_ESCAPES[sign]);
	if (kind === 'input') return new NodeOperationError(node, message, { description, itemIndex });
	const httpCode = String(details.http_status ?? 'none');
	return new NodeApiError(node, details, { message, description, httpCode, itemIndex });
}

/** Any key besides these two would send the item to the success output. */
export function toErrorJson({ message, description, details }: Failure): IDataObject {
	return { error: message, details: { description, ...details } };
}
