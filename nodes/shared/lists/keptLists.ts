// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import { LRUCache } from 'lru-cache';

import type { Client } from '../api/client';
import { MINUTE_MS } from '../base/time';
import type { BuiltList } from './build';

/** As objects, a longer list would hold many times the memory of its text. */
const MOST_OBJECTS = 15_000;

/** Each can be a few megabytes. Its entries age, so it is built anew after a while. */
const lists = new LRUCache<string, BuiltList>({
	max: 8,
	ttl: 5 * MINUTE_MS,
	ttlAutopurge: true,
	ttlResolution: 0,
});

/**
 * Firewalls ask for the same list again and again, so it is kept while its settings, its copies and
 * the credential's own networks stay the same. Other runs get the same object.
 */
export async function keptList(
	{ credential }: Client,
	settings: object,
	copies: Array<{ id: string; caveat?: string }>,
	build: () => Promise<BuiltList>,
): Promise<BuiltList> {
	const editions = copies.map(({ id, caveat }) => [id, caveat]);
	const key = JSON.stringify([settings, editions, credential.data.ownNetworks]);
	const kept = lists.get(key);
	if (kept) return kept;
	const list = await build();
	if (list.count <= MOST_OBJECTS || 'text' in list.items[0]) lists.set(key, list);
	return list;
}
