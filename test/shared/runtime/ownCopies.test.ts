import type { IDataObject } from 'n8n-workflow';

import type { Result } from '../../../nodes/shared/fields/output';
import { ownCopies } from '../../../nodes/shared/runtime/ownCopies';

function objectsIn(json: object) {
	const objects = [json];
	for (const object of objects)
		objects.push(...Object.values(object).filter((member) => member && typeof member === 'object'));
	return objects;
}

test.each<[string, IDataObject]>([
	['a long list', { list: Array.from({ length: 500 }, (_, id) => ({ id, tags: [] })) }],
	['a deep nesting', JSON.parse(`${'{"a":['.repeat(10_000)}${']}'.repeat(10_000)}`)],
])('nothing in %s is shared with its copy', async (_, json) => {
	const [copy] = (await ownCopies([{ json }], {})) as Result[];
	const [originals, copies] = [new Set(objectsIn(json)), objectsIn(copy.json)];
	expect(copies.length).toBe(originals.size);
	expect(copies.some((object) => originals.has(object))).toBe(false);
});
