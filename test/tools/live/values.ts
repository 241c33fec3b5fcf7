import type { IDataObject } from 'n8n-workflow';

/** The first value under this key, to ask the next query for. */
export const firstOf = (records: IDataObject[], key: string) =>
	records.flatMap((record) => record[key]).find(Boolean);

/** The records that these hold under this key. */
export const inside = (records: IDataObject[], key: string) =>
	records.flatMap((record) => (record[key] ?? []) as IDataObject[]);
