import { memoized } from '../../base/memoized';

/** Lower case, with dots between the keys, and no indexes. */
function plainPath(path: string): string {
	const keys = path.replace(/\[(?:\d*|\*)\]/g, '').replace(/\[(['"])(.*?)\1\]/g, '.$2');
	return `.${keys.trim().replace(/^\./, '')}`.toLowerCase();
}

/**
 * Makes the test of whether a field's keys hold one of the names or dot paths that a user typed.
 * One may stand in the middle, since `rule.note` is also written as a single key.
 */
export function isUnderName(names: readonly string[]): (keys: string) => boolean {
	const paths = names
		.map((name) => plainPath(name.replace(/^\s*\$json\b/, '')))
		.filter((path) => path !== '.')
		.map((path) => `${path}.`);
	if (paths.length === 0) return () => false;
	return memoized((keys: string) => {
		const own = `${keys.toLowerCase()}.`;
		return paths.some((path) => own.includes(path));
	}, 1000);
}
