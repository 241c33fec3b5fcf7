import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

/** A record as the service sent it, beside the same facts with uniform types. */
export interface Shaped<T extends IDataObject = IDataObject> {
	raw: IDataObject;
	fields: T;
}

/** The keys a kind of record offers: all under Selected Fields, the first list under Simplified. */
export interface View<T extends IDataObject = IDataObject> {
	/** The first one identifies the record and is always included. */
	simplified: ReadonlyArray<keyof T & string>;
	more: ReadonlyArray<keyof T & string>;
}

export type Schema<T> = z.ZodType<T, z.ZodTypeDef, unknown>;

/** Checks the keys in `required`, and passes the record on untouched. */
export function rawRecord<S extends z.ZodRawShape>(
	required: S,
): Schema<IDataObject & z.input<z.ZodObject<S>>> {
	const schema = z.object(required);
	return z.custom<IDataObject & z.input<z.ZodObject<S>>>(
		(value) => schema.safeParse(value).success,
		{
			message: `Expected a record with ${Object.keys(required).join(', ') || 'named fields'}`,
		},
	);
}

export function shaping<T extends IDataObject>(schema: Schema<T>): (raw: IDataObject) => Shaped<T> {
	return (raw) => ({ raw, fields: schema.parse(raw) });
}

/** An object of records, each given its key as `keyName`. PHP writes an empty one as `[]`. */
export function keyedRecords(
	keyName: string,
	key: z.ZodString,
	record: Schema<IDataObject>,
): Schema<IDataObject[]> {
	return z
		.preprocess(
			(value) => (Array.isArray(value) && value.length === 0 ? {} : value),
			z.record(key, record),
		)
		.transform((records) =>
			Object.entries(records).map(([name, entry]) => ({ [keyName]: name, ...entry })),
		);
}

export const numericText = z.string().regex(/^\d{1,15}$/);
export const numericId = z.union([numericText, z.number().int().nonnegative().safe()]);
export const anyId = z.union([z.string().min(1), z.number()]).transform(String);

// The values below never fail: one odd field must not cost a whole feed.

export const text = z
	.string()
	.nullish()
	.transform((value) => value || null)
	.catch(null);

export const count = z
	.union([z.number(), numericText])
	.nullish()
	.transform((value) => (value === null || value === undefined ? null : Number(value)))
	.catch(null);

export const flag = z
	.union([z.boolean(), z.number(), z.string()])
	.nullish()
	.transform((value) => /^(true|1)$/i.test(String(value)))
	.catch(false);

export const textList = z
	.array(z.string().nullable())
	.nullish()
	.transform((values) => (values ?? []).filter((value): value is string => Boolean(value)))
	.catch(() => []);

export const commaList = z
	.string()
	.nullish()
	.transform((value) => (value ? value.split(',').map((part) => part.trim()) : []))
	.catch(() => []);

/** The services' times are UTC whether or not they say so. */
export const time = z
	.string()
	.regex(/^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d( UTC|Z)?$/)
	.nullish()
	.transform((value) => (value ? new Date(`${value.slice(0, 10)}T${value.slice(11, 19)}Z`) : null))
	.transform((date): string | null => date?.toJSON() ?? null)
	.catch(null);
