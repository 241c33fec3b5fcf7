import { Failure } from '../../../shared/base/failure';
import { memoized } from '../../../shared/base/memoized';
import { Session, type Call } from '../../../shared/transport/session';
import type { StopSignal } from '../../../shared/transport/stopSignal';

const OVER_BUDGET = 'over_budget';

export const isOverBudget = ({ details }: Failure): boolean => details.code === OVER_BUDGET;

function overBudget(): Failure {
	return new Failure(
		'input',
		"'Max Requests' is too low for this indicator",
		'The requests ran out before every service had answered. Raise it under Options.',
		{ code: OVER_BUDGET, parameter: 'options.maxRequests' },
	);
}

/**
 * Sends through a run's session, but only so many requests, its branches' and retries included.
 * It shares answers only within itself, so one item's limit never costs another an answer.
 */
export class LimitedSession extends Session {
	override readonly signal: StopSignal;
	private readonly branchFor = memoized(
		(key: object) => new LimitedSession(this.run.branch(key), this.requests),
	);

	constructor(
		private readonly run: Session,
		private readonly requests: { left: number },
	) {
		super({});
		this.signal = run.signal;
	}

	override get route(): string {
		return this.run.route;
	}

	override background(cancelSignal?: AbortSignal): Session {
		return this.run.background(cancelSignal);
	}

	override branch(key: object): Session {
		return this.branchFor(key);
	}

	override async join<T>(download: () => Promise<T>): Promise<T> {
		if (!this.take()) throw overBudget();
		return await this.run.join(download);
	}

	override async send<T>(call: Call<T>): Promise<T> {
		if (!this.take()) throw overBudget();
		// An expected failure is not retried, so with no request left each one is final.
		const isExpected = (failure: Failure): boolean => call.isExpected?.(failure) || !this.take();
		return await this.run.send({ ...call, isExpected });
	}

	private take(): boolean {
		return this.requests.left-- > 0;
	}
}
