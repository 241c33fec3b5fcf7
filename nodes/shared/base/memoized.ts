/**
 * Computes each key's value once. A function that lives as long as n8n does takes `maxKeys`, and
 * starts afresh when it has that many.
 */
export function memoized<K, V>(compute: (key: K) => V, maxKeys = Infinity): (key: K) => V {
	const known = new Map<K, V>();
	return (key) => {
		let value = known.get(key);
		if (value !== undefined || known.has(key)) return value as V;
		if (known.size >= maxKeys) known.clear();
		value = compute(key);
		// A slice of a text would keep all of that text alive, so a lasting key is a copy.
		known.set(maxKeys < Infinity ? structuredClone(key) : key, value);
		return value;
	};
}

/** Computes each object's value once, and lets it go with the object. */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
	const known = new WeakMap<K, V>();
	return (key) => {
		if (!known.has(key)) known.set(key, compute(key));
		return known.get(key) as V;
	};
}
