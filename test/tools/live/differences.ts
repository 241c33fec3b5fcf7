import type { IDataObject } from 'n8n-workflow';

/** A record's reader, and the keys that it reads under another name or leaves out on purpose. */
export type Reader = [shape: (raw: IDataObject) => object, alsoKnown?: string[]];

const isEmpty = (value: unknown) =>
	value === null || value === undefined || (value as string).length === 0;

/** How records differ from what we read: fields we do not know, and values we would read as empty. */
export function differences(records: IDataObject[], [shape, alsoKnown = []]: Reader) {
	const found = new Set<string>();
	for (const record of records) {
		const fields = shape(record) as IDataObject;
		for (const [key, value] of Object.entries(record)) {
			if (alsoKnown.includes(key)) continue;
			if (!(key in fields)) found.add(`new field ${key}`);
			else if (isEmpty(fields[key]) && !isEmpty(value) && value !== 'classified')
				found.add(`${key} has another form (${Array.isArray(value) ? 'array' : typeof value})`);
		}
	}
	return [...found];
}
