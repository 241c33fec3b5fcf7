import { binaryFieldsOf } from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';
import type { Candidates } from './candidates';
import { missingMailParts } from './missingMailParts';
import { readSource, type ReadSettings, type SourceInput } from './table';

/** An alert repeats its rule, whose query and references name indicators that were never seen. */
const RULE_TEXTS = [
	...['query', 'filters', 'parameters', 'reference', 'references', 'note', 'setup', 'threat'],
	// Wazuh's sections of standards, which look like addresses.
	...['cis', 'pci_dss'],
].map((key) => `rule.${key}`);

/** What the chosen Source holds for one input item, as this node reads it. */
export async function read(
	input: SourceInput & { options: ReadSettings },
	context: Context,
): Promise<Candidates> {
	const skipFields = [...RULE_TEXTS, ...(input.options.skipFields ?? [])];
	const found = await readSource(input, { pairs: true, ...input.options, skipFields }, context);
	if (input.source !== 'item') return found;
	const hasFiles =
		binaryFieldsOf(context.item).length > 0 || found.entries.some((entry) => 'isFile' in entry);
	const missing = missingMailParts(context.item.data.json, hasFiles).map(({ name, advice }) => {
		context.hint(advice);
		return { name, reason: 'unsupported' as const };
	});
	return { ...found, unchecked: [...(found.unchecked ?? []), ...missing] };
}
