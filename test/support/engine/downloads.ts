import { Keeper } from '../../../nodes/shared/copies/keeper';

// A run that has an older copy ends before its download does. Left alone, that download would write
// into a folder that is being removed.

type Start = (...args: unknown[]) => { failure: Promise<unknown> };

const attempts: Array<Promise<unknown>> = [];
const keeper = Keeper.prototype as unknown as { start: Start };
const { start } = keeper;

keeper.start = function (...args) {
	const attempt = start.apply(this, args);
	attempts.push(attempt.failure);
	return attempt;
};

export const downloadsEnded = () => Promise.all(attempts.splice(0));
