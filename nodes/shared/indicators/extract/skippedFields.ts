import { anyWord } from './patterns';

export type SkipTest = (keys: string) => boolean;

/**
 * An alert repeats its rule, whose query and references name indicators that were never seen. The
 * last two are Wazuh's sections of standards, which look like addresses.
 */
const RULE_TEXT = new RegExp(
	String.raw`\.rule\.${anyWord('query filters parameters references? note setup threat cis pci_dss')}(?:\.|$)`,
	'i',
);

/** Lower case, with dots between the keys, and no indexes. */
function plainPath(path: string): string {
	const keys = path.replace(/\[(?:\d*|\*)\]/g, '').replace(/\[(['"])(.*?)\1\]/g, '.$2');
	return `.${keys.trim().replace(/^\./, '')}`.toLowerCase();
}

/**
 * Makes the test of whether a field's keys hold a rule's text, or one of the names or dot paths that
 * a user typed. One may stand in the middle, since `rule.note` is also written as a single key.
 */
export function isUnderName(names: readonly string[]): SkipTest {
	const paths = names
		.map((name) => plainPath(name.replace(/^\s*\$json\b/, '')))
		.filter((path) => path !== '.');
	return (keys) =>
		RULE_TEXT.test(keys) || paths.some((path) => `${keys.toLowerCase()}.`.includes(`${path}.`));
}
