/** Each value once, without those that are missing. */
export function distinct<T>(values: Array<T | null | undefined>): T[] {
	return values.length === 0
		? []
		: [...new Set(values.filter((value) => value !== null && value !== undefined))];
}

/** The first of each kind, in their order. */
export function distinctBy<T>(values: T[], keyOf: (value: T) => unknown): T[] {
	const keys = new Set();
	return values.filter((value) => keys.size < keys.add(keyOf(value)).size);
}
