import { switchField } from '../../shared/fields/field';
import type { Verdict } from './assessment';

/** Review comes first, because n8n sends the input of a disabled or failed node there. */
const OUTPUT_NAMES = ['Review', 'Listed', 'Nothing Listed'];
export const [REVIEW, LISTED, NOTHING_LISTED] = [0, 1, 2];

export const branchField = switchField({
	displayName: 'Branch by Verdict',
	noDataExpression: true,
	description:
		'Whether to give three outputs: Review for what is related or was not fully checked, Listed, and Nothing Listed',
});

export function outputFor(verdict: Verdict | 'no_indicators', isComplete: boolean): number {
	if (verdict === 'listed') return LISTED;
	return isComplete && verdict !== 'related' && verdict !== 'incomplete' ? NOTHING_LISTED : REVIEW;
}

/** The outputs of a node in which these operations can branch, as an expression for n8n. */
export function outputsExpression(operations: string[]): `={{${string}}}` {
	const branches = OUTPUT_NAMES.map((displayName) => ({ type: 'main', displayName }));
	const isBranching = `$parameter.branch && ${JSON.stringify(operations)}.includes($parameter.operation)`;
	return `={{ ${isBranching} ? ${JSON.stringify(branches)} : ['main'] }}`;
}
