import { NodeApiError, NodeOperationError, type INode } from 'n8n-workflow';

import { escapeHtml } from '../base/escapeHtml';
import { asFailure } from '../base/failure';

export function toNodeError(
	node: INode,
	error: unknown,
	itemIndex?: number,
): NodeApiError | NodeOperationError {
	const { kind, message, description: text, details } = asFailure(error);
	const description = asEditorHtml(text);
	if (kind === 'input') return new NodeOperationError(node, message, { description, itemIndex });
	const httpCode = String(details.http_status ?? 'none');
	return new NodeApiError(node, details, { message, description, httpCode, itemIndex });
}

/** The editor renders an error's description and a hint as HTML. */
export function asEditorHtml(text: string): string {
	return text.replace(/[&<>]/g, escapeHtml).replaceAll('\n', '<br>');
}
