import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../shared/api/client';
import { mapInTurns } from '../../shared/base/turns';
import { badInput, describeValue } from '../../shared/fields/field';
import { classify } from '../../shared/indicators/parse/classify';
import { refang } from '../../shared/indicators/parse/refang';
import type { BlocklistInput } from './fields';
import { blocklist } from './list';

export interface Changes {
	results: IDataObject[];
	/** How many of our entries the device holds, and how many of those are no longer wanted. */
	held: number;
	removed: number;
}

/** Devices give a value back in their own spelling, and an address often as a range of one. */
export function canonical(value: string): string {
	const bare = refang(value.trim()).replace(/^([\d.]+)\/32$|^([\da-f:]+)\/128$/i, '$1$2');
	return classify(bare)?.value ?? bare;
}

/** A text may hold several values. In a URL, a comma or a semicolon separates nothing. */
function valuesIn(entry: unknown, areUrls: boolean): string[] {
	if (typeof entry === 'string') return entry.match(areUrls ? /\S+/g : /[^\s,;]+/g) ?? [];
	const advice = `${describeValue(entry)}. Name the key that holds the value, as in members.address.`;
	throw badInput('Held Field', 'heldField', 'must hold text', advice);
}

/** For a group that holds nothing but our list. What is to be removed keeps the device's spelling. */
export async function groupChanges(
	client: Client,
	input: BlocklistInput,
	entries: unknown[],
): Promise<Changes> {
	const areUrls = input.format === 'urls';
	const held = new Set(entries.flatMap((entry) => valuesIn(entry, areUrls)));
	const { items, count, notes } = await blocklist(client, input);
	const wanted = (items[0].text as string).split('\n', count);
	const lines = new Set(wanted);
	// Only what differs letter by letter is read. All lines but URLs are canonical already.
	const strays = [...held].filter((value) => !lines.has(value));
	const strayKeys = await mapInTurns(strays, canonical);
	const keys = areUrls && strays.length > 0 ? await mapInTurns(wanted, canonical) : wanted;
	const [heldKeys, wantedKeys] = [new Set(strayKeys), keys === wanted ? lines : new Set(keys)];
	const add = wanted.filter((line, at) => !held.has(line) && !heldKeys.has(keys[at]));
	const remove = strays.filter((_, at) => !wantedKeys.has(strayKeys[at]));
	const results = [{ add, remove, unchanged: count - add.length, ...notes }];
	return { results, held: held.size, removed: remove.length };
}
