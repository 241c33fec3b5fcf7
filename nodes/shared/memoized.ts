/** Computes each key's value once, for as long as the function is held. */
export function memoized<K, V>(compute: (key: K) => V): (key: K) => V {
	const known = new Map<K, V>();
	return (key) => {
		let value = known.get(key);
		if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
		return value as V;
	};
}
