import { Failure } from '../base/failure';
import { formatCount, MAX_RESULTS } from '../base/limits';
import { forAgent } from './agentOutput';
import type { Outcome } from './operation';

/** What an operation gives as an AI tool. */
export function toolAnswer(outcomes: Outcome[], caveat: string | undefined): Outcome[] {
	// No items would reach an agent as an empty string, which it takes for a fault.
	const answer = outcomes.length > 0 ? outcomes : [{ json: { found: false } }];
	if (caveat) return forAgent(answer, caveat);
	if (answer.length <= MAX_RESULTS) return answer;
	const message = `The answer has more than the limit of ${formatCount(MAX_RESULTS)} results`;
	throw new Failure('input', message, 'Narrow the request, or set a Limit.');
}
