import type {
	ILoadOptionsFunctions,
	INodeListSearchItems,
	INodeListSearchResult,
} from 'n8n-workflow';

import { Client } from '../api/client';
import { SECOND_MS } from '../base/time';
import { Session } from '../transport/session';
import { toNodeError } from './errors';

const TIMEOUT_MS = 30 * SECOND_MS;
const PAGE_SIZE = 500;

/** A request for the editor, on the same path as any other. */
export async function askForEditor<T>(
	host: ILoadOptionsFunctions,
	ask: (client: Client) => Promise<T>,
): Promise<T> {
	try {
		return await ask(await Client.open(host, new Session({ budgetMs: TIMEOUT_MS })));
	} catch (error) {
		throw toNodeError(host.getNode(), error);
	}
}

type ListSearch = (
	this: ILoadOptionsFunctions,
	filter?: string,
	page?: string,
) => Promise<INodeListSearchResult>;

/** The services have no search for their lists, so the whole list is filtered here. */
export function searchableList(
	load: (client: Client) => Promise<INodeListSearchItems[]>,
): ListSearch {
	return async function (filter = '', page = '0') {
		const wanted = filter.trim().toLowerCase();
		const matching = (await askForEditor(this, load))
			.filter(({ name, value, description = '' }) =>
				`${name}\n${value}\n${description}`.toLowerCase().includes(wanted),
			)
			.sort((a, b) => a.name.localeCompare(b.name));
		const end = Number(page) + PAGE_SIZE;
		return {
			results: matching.slice(Number(page), end),
			paginationToken: end < matching.length ? String(end) : undefined,
		};
	};
}
