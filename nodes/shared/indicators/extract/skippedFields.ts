import { memoized } from '../../base/memoized';

export type SkipTest = (keys: string) => boolean;

/** An alert repeats its rule, whose query and references name indicators that were never seen. */
const RULE_TEXTS = [
	...['query', 'filters', 'parameters', 'reference', 'references', 'note', 'setup', 'threat'],
	// Wazuh's sections of standards, which look like addresses.
	...['cis', 'pci_dss'],
].map((key) => `rule.${key}`);

/** Lower case, with dots between the keys, and no indexes. */
function plainPath(path: string): string {
	const keys = path.replace(/\[(?:\d*|\*)\]/g, '').replace(/\[(['"])(.*?)\1\]/g, '.$2');
	return `.${keys.trim().replace(/^\./, '')}`.toLowerCase();
}

/**
 * Makes the test of whether a field's keys hold a rule's text, or one of the names or dot paths that
 * a user typed. One may stand in the middle, since `rule.note` is also written as a single key.
 */
function skipTest(names: string[]): SkipTest {
	const paths = [...RULE_TEXTS, ...names]
		.map((name) => plainPath(name.replace(/^\s*\$json\b/, '')))
		.filter((path) => path !== '.')
		.map((path) => `${path}.`);
	return memoized((keys: string) => {
		const own = `${keys.toLowerCase()}.`;
		return paths.some((path) => own.includes(path));
	}, 1000);
}

const skipTests = memoized((names: string) => skipTest(names.split('\n')), 100);

export const isUnderName = (names: readonly string[] = []): SkipTest => skipTests(names.join('\n'));
