/** Lower case, with dots between the keys, and no indexes. */
function plainPath(path: string): string {
	const keys = path.replace(/\[(?:\d*|\*)\]/g, '').replace(/\[(['"])(.*?)\1\]/g, '.$2');
	return `.${keys.trim().replace(/^\./, '')}`.toLowerCase();
}

/** Makes the test of whether a field's keys end in one of the names or dot paths that a user typed. */
export function endsInName(names: readonly string[]): (keys: string) => boolean {
	const endings = names
		.map((name) => plainPath(name.replace(/^\s*\$json\b/, '')))
		.filter((ending) => ending !== '.');
	return (keys) => endings.some((ending) => keys.toLowerCase().endsWith(ending));
}
