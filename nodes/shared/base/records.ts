import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { distinct } from './distinct';

/** A record as the service sent it, beside the same facts with uniform types. */
export interface Normalized<T extends IDataObject = IDataObject> {
	raw: IDataObject;
	fields: T;
}

/** The keys a kind of record offers: all under Selected Fields, the first list under Simplified. */
export interface View<T extends IDataObject = IDataObject> {
	/** The first one identifies the record and is always included. */
	simplified: ReadonlyArray<keyof T & string>;
	more: ReadonlyArray<keyof T & string>;
}

/** `blank` has every key of the kind: it is a schema's shape, or a record without content. */
export function viewOf<T extends IDataObject>(
	blank: Partial<Record<keyof T, unknown>>,
	simplified: View<T>['simplified'] = Object.keys(blank),
): View<T> {
	return {
		simplified,
		more: Object.keys(blank)
			.filter((key) => !simplified.includes(key))
			.sort(),
	};
}

/** The readable records of an answer, and as text those that were left out. */
export interface RecordList<T> {
	records: T[];
	unreadable: string[];
	/** The service has, or may have, more than it gave. */
	truncated?: boolean;
	/** Says what is out of date or lost. */
	caveat?: string;
}

/** Each sentence stands once, even if several of the caveats have it. */
export function joinCaveats(caveats: Array<string | undefined>): string | undefined {
	const sentences = caveats.flatMap((caveat) => caveat?.split('. ') ?? []);
	return distinct(sentences).join('. ') || undefined;
}

/** For an item that has these keys only when something is amiss. */
export function caveatKeys(caveat: string | undefined): IDataObject {
	return caveat ? { caveat, complete: false } : {};
}

/** How many records the service sent, readable or not. This is what its cap counts. */
export function rowCount({ records, unreadable }: RecordList<unknown>): number {
	return records.length + unreadable.length;
}

/** For a service that cuts a list off at `cap` without saying so. */
export function cappedAt<T>(cap: number, list: RecordList<T>): RecordList<T> {
	return { ...list, truncated: rowCount(list) >= cap };
}

export type Schema<T> = z.ZodType<T, z.ZodTypeDef, unknown>;

/** Gives `undefined` for what is not such a record. */
export type RecordReader<T> = (value: unknown) => T | undefined;

export function isRecord(value: unknown): value is IDataObject {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function normalizedBy<T extends IDataObject>(
	schema: Schema<T>,
): RecordReader<Normalized<T>> {
	return (raw) => {
		const fields = schema.safeParse(raw).data;
		return fields && { raw: raw as IDataObject, fields };
	};
}

export function pick(record: IDataObject, keys: readonly string[]): IDataObject {
	const picked: IDataObject = {};
	for (const key of keys) if (key in record) picked[key] = record[key];
	return picked;
}

export function simplify<T extends IDataObject>(record: T, view: View<T>): IDataObject {
	return pick(record, view.simplified);
}

export function isNumericId(value: unknown): value is string | number {
	return (typeof value === 'string' || typeof value === 'number') && /^\d{1,15}$/.test(`${value}`);
}

// The readers below never fail: one odd field must not cost a record. They are plain functions
// because zod takes ten times as long, which counts in a list of 100,000.

export function asText(value: unknown): string | null {
	return typeof value === 'string' && value !== '' ? value : null;
}

export function asCount(value: unknown): number | null {
	return typeof value === 'number' || isNumericId(value) ? Number(value) : null;
}

export function asFlag(value: unknown): boolean {
	return typeof value === 'string' ? /^(true|1)$/i.test(value) : value === true || value === 1;
}

/** An array, or text with commas. PHP sends a tag such as 2024 as a number. */
export function asTextList(value: unknown): string[] {
	const entries: unknown =
		typeof value === 'string' ? value.split(',').map((part) => part.trim()) : value;
	if (!Array.isArray(entries)) return [];
	return entries.filter((entry) => asText(entry) ?? typeof entry === 'number').map(String);
}

/** As ISO 8601. The services' times are UTC whether or not they say so, and some are bare dates. */
export function asTime(value: unknown): string | null {
	const form = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(?: UTC|Z)?)?$/;
	const [, date, clock = '00:00:00'] = form.exec(asText(value) ?? '') ?? [];
	const iso = `${date}T${clock}.000Z`;
	return date && !Number.isNaN(Date.parse(iso)) ? iso : null;
}

export const text = z.unknown().transform(asText);
export const count = z.unknown().transform(asCount);
export const flag = z.unknown().transform(asFlag);
export const textList = z.unknown().transform(asTextList);
export const time = z.unknown().transform(asTime);
export const anyId = z.union([z.string().min(1), z.number()]).transform(String);

/** An inner list, without the entries that are not records. */
export function asRecords(value: unknown): IDataObject[] {
	return Array.isArray(value) ? value.filter(isRecord) : [];
}
