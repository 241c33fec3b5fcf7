import { errorsIn, matchesIn, type RuleSet } from './engine';
import { outline } from './outline';

/** A source is compiled. A set, whose sources compile, is also run on a short text. */
export type CheckSubject = string | RuleSet;

export interface CheckResult {
	errors: string[];
	ruleCount: number;
}

const MAX_ERRORS = 100;
const TRIAL_TEXT = Buffer.from('A rule that cannot get through this text can scan no file.');

function check(subject: CheckSubject): CheckResult {
	if (typeof subject !== 'string') {
		matchesIn(TRIAL_TEXT, subject);
		return { errors: [], ruleCount: 0 };
	}
	const errors = errorsIn(subject).slice(0, MAX_ERRORS);
	return { errors, ruleCount: outline(subject).rules.length };
}

/** It first says that the engine runs, so that no rule is blamed if it does not. */
export function* job(_: unknown, subjects: CheckSubject[]): Generator<CheckResult | 'started'> {
	yield 'started';
	for (const subject of subjects) yield check(subject);
}
