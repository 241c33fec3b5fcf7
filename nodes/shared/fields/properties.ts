import type { IDisplayOptions, INodeProperties } from 'n8n-workflow';

import { distinct } from '../base/distinct';
import type { Field, Fields } from './field';

/** Where a set of fields is shown, such as `{ resource: 'ioc', operation: 'get' }`. */
type Placement = Record<string, string>;

export interface Form {
	scope: Placement;
	fields: Fields;
}

interface Merged {
	name: string;
	signature: string;
	field: Field<unknown>;
	uses: Array<{ scope: Placement; field: Field<unknown> }>;
}

function shownIn(scopes: Placement[], prefix = ''): Record<string, string[]> {
	const keys = Object.keys(scopes[0]);
	return Object.fromEntries(
		keys.map((key) => [prefix + key, distinct(scopes.map((scope) => scope[key]))]),
	);
}

/** n8n shows a property for every combination of the listed values, which may be more than meant. */
function showsOnlyThere(scopes: Placement[], everywhere: Placement[]): boolean {
	const shown = Object.entries(shownIn(scopes));
	const reached = everywhere.filter((scope) =>
		shown.every(([key, values]) => values.includes(scope[key])),
	);
	return reached.length === scopes.length;
}

function merge(forms: Form[], everywhere: Placement[]): Merged[] {
	const merged: Merged[] = [];
	for (const { scope, fields } of forms) {
		// Backwards, so that a new field can be put in front of the one that follows it.
		let next = merged.length;
		for (const [name, field] of Object.entries(fields).reverse()) {
			const signature = JSON.stringify([name, field.property, field.when]);
			const twin = merged.findIndex(
				(other, at) =>
					at < next &&
					other.signature === signature &&
					showsOnlyThere([...other.uses.map((use) => use.scope), scope], everywhere),
			);
			if (twin < 0) merged.splice(next, 0, { name, signature, field, uses: [] });
			else next = twin;
			merged[next].uses.push({ scope, field });
		}
	}
	return merged;
}

/**
 * On a change of resource, the editor clears the operation and then resets each dropdown that is
 * shown and lacks its value. So a dropdown names the operations that hide it, and counts as shown.
 */
function displayOptionsOf({ field, uses }: Merged, everywhere: Placement[]): IDisplayOptions {
	const shown = shownIn(uses.map((use) => use.scope));
	const { resource, operation } = shown;
	if (field.property.type !== 'options' || !operation) return { show: { ...shown, ...field.when } };
	const others = everywhere
		.filter((scope) => resource.includes(scope.resource) && !operation.includes(scope.operation))
		.map((scope) => scope.operation);
	return { show: { resource, ...field.when }, hide: { operation: distinct(others) } };
}

function childrenOf({ uses }: Merged, everywhere: Placement[]): INodeProperties[] {
	const forms = uses.flatMap(({ scope, field }) =>
		Object.entries(field.children ?? {}).map(([name, child]) => ({
			scope,
			fields: { [name]: child },
		})),
	);
	return merge(forms, everywhere)
		.map(({ name, field, uses: childUses }): INodeProperties => {
			const scopes = childUses.map((use) => use.scope);
			const show = { ...(scopes.length < uses.length && shownIn(scopes, '/')), ...field.when };
			return {
				...field.property,
				name,
				...(Object.keys(show).length > 0 && { displayOptions: { show } }),
			};
		})
		.sort((a, b) => a.displayName.localeCompare(b.displayName));
}

/**
 * The n8n properties for all forms of a node. Identical fields become one property, because n8n's
 * router evaluates an expression once for each property of that name, hidden ones included.
 */
export function toProperties(forms: Form[]): INodeProperties[] {
	const everywhere = forms.map((form) => form.scope);
	return merge(forms, everywhere).map((merged) => {
		const { name, field } = merged;
		return {
			...field.property,
			name,
			...(field.children && { options: childrenOf(merged, everywhere) }),
			displayOptions: displayOptionsOf(merged, everywhere),
		};
	});
}
