import type { Service } from './service';

export type WireNames = 'abusech' | 'neutral';

export function wireName({ neutralNames = {} }: Service, name: string, names: WireNames): string {
	return names === 'neutral' && Object.hasOwn(neutralNames, name) ? neutralNames[name] : name;
}

/** Renames the keys and the query. Other values are the user's text and stay as they are. */
export function withWireNames(
	service: Service,
	fields: Record<string, unknown>,
	names: WireNames,
): Record<string, unknown> {
	const entries = Object.entries(fields).map(([key, value]): [string, unknown] => [
		wireName(service, key, names),
		key === 'query' ? wireName(service, String(value), names) : value,
	]);
	return Object.fromEntries(entries);
}

/** Answers are accepted under either set of names. */
export function withRealNames({ neutralNames = {} }: Service, json: string): string {
	// A quote inside a string is escaped, so only a whole key can match. A key that holds an object
	// is data, such as a tag's name: none of the renamed fields does.
	return Object.entries(neutralNames).reduce(
		(text, [real, neutral]) =>
			text.includes(`"${neutral}"`)
				? text.replace(new RegExp(`(?<!\\\\)"${neutral}"(?=\\s*:\\s*[^\\s{])`, 'g'), `"${real}"`)
				: text,
		json,
	);
}
