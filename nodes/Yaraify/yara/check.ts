import { bulletList, excerpt, Failure } from '../../shared/base/failure';
import { badInput } from '../../shared/fields/field';
import type { Parameter } from '../../shared/fields/indicatorFields';
import { ProcessEnded } from '../../shared/files/process/protocol';
import { runJob } from '../../shared/files/process/runJob';
import type { CheckResult, CheckSubject } from './checkJob';

export const RULE_TEXT: Parameter = { label: 'Rule Text', name: 'ruleText' };

const MAX_CHECK_MS = 10_000;
const STOPPED =
	'The compiler ran out of time or memory. Simplify the rules, or give fewer at once.';

/** Checks each in a reading process. One that ends the process gets an error, and the rest go on. */
export async function checkEach(
	subjects: CheckSubject[],
	signal?: AbortSignal,
): Promise<CheckResult[]> {
	const results: CheckResult[] = [];
	let failedStarts = 0;
	while (results.length < subjects.length) {
		let hasStarted = false;
		try {
			for await (const output of runJob<CheckSubject[], CheckResult | 'started'>({
				path: require.resolve('./checkJob'),
				args: subjects.slice(results.length),
				input: [],
				deadline: { msLeft: MAX_CHECK_MS, renewTo: MAX_CHECK_MS },
				signal,
			})) {
				if (output === 'started') hasStarted = true;
				else results.push(output);
			}
		} catch (error) {
			// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- the run turns it into a node's error
			if (!(error instanceof ProcessEnded)) throw error;
			if (hasStarted) results.push({ errors: [STOPPED], ruleCount: 1 });
			// An idle process may have ended just as it was given the job, so one more is tried.
			else if (++failedStarts > 1) throw notStarted();
		}
	}
	return results;
}

function notStarted(): Failure {
	const advice =
		"It needs a Node.js process of its own. Check n8n's limits on processes and memory.";
	return new Failure('refused', 'The YARA compiler could not be started', advice);
}

export const lineOf = (error: string): string | undefined => /^ *--> line:(\d+)/m.exec(error)?.[1];

/** The compiler draws an error over several lines. This is one sentence. */
export function describeError(error: string): string {
	const line = lineOf(error);
	if (!line) return error;
	if (error.startsWith('error[E042]'))
		return `Line ${line}: an include cannot be followed. Put its rules into the text.`;
	const title = /: (.*)/.exec(error)?.[1];
	const label = /^ +\| .*\^ (.+)/m.exec(error)?.[1];
	return `Line ${line}: ${excerpt([title, label].filter(Boolean).join(', '))}.`;
}

export function badRules(parameter: Parameter, fault: string, problems: string[]): Failure {
	const description = problems.length > 1 ? `Correct these:${bulletList(problems)}` : problems[0];
	return badInput(parameter.label, parameter.name, fault, description);
}

/** Throws unless a user's source holds rules that compile. */
export function requireRules({ errors, ruleCount }: CheckResult, parameter: Parameter): void {
	if (errors.length > 0) {
		const line = lineOf(errors[0]);
		const fault = line ? `has an error on line ${line}` : 'could not be compiled';
		throw badRules(parameter, fault, errors.map(describeError));
	}
	if (ruleCount === 0)
		throw badRules(parameter, 'holds no rule', ['It has only comments or imports.']);
}
