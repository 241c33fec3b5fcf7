import { z } from 'zod';

/** How records differ from a schema: fields it does not know, and values it would read as empty. */
export function differences(records: object[], schema: z.AnyZodObject, alsoKnown: string[] = []) {
	const found = new Set<string>();
	for (const [key, value] of records.flatMap((record) => Object.entries(record))) {
		const field: z.ZodTypeAny | undefined = schema.shape[key];
		if (!field) {
			if (!alsoKnown.includes(key)) found.add(`new field ${key}`);
		} else if (
			!(field instanceof z.ZodCatch ? field.removeCatch() : field).safeParse(value).success
		) {
			found.add(`${key} has another form (${Array.isArray(value) ? 'array' : typeof value})`);
		}
	}
	return [...found];
}
