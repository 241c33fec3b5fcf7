import { asFailure, type Failure } from '../base/failure';
import { Stopwatch } from '../base/stopwatch';
import { MINUTE_MS } from '../base/time';
import { withRetryTime } from './retry';
import type { Session } from './session';

/** A failure, and how long to wait before the next try. */
export interface Setback {
	failure: Failure;
	waitMs: number;
}

type Work = (background: Session) => Promise<unknown>;

interface Attempt {
	route: string;
	started: Stopwatch;
	failure: Promise<Failure | undefined>;
}

/** A key that no longer works must be noticed, so old data does not hide that. */
const isOutage = ({ kind }: Failure): boolean => !['key', 'banned', 'stopped'].includes(kind);

/** Renews data that all runs share. One attempt runs at a time, and to its end, whoever still waits. */
export class Renewal {
	private attempt?: Attempt;
	/** By route, since one workflow's broken proxy says nothing about the service. */
	private readonly setbacks = new Map<string, Setback & { since: Stopwatch }>();

	constructor(
		private readonly service: string,
		private readonly setbackOf = (failure: Failure): Setback => ({
			failure,
			waitMs: 5 * MINUTE_MS,
		}),
	) {}

	/** For a run that has nothing to fall back on. */
	async require(session: Session, work: Work): Promise<void> {
		const failure = await this.run(session, work, (attempt) =>
			session.join(this.service, () => attempt.failure),
		);
		if (failure) throw failure;
	}

	/** For a run that has older data. Gives the reason why that must serve, if there is one. */
	async try(session: Session, work: Work, patienceMs: number): Promise<Failure | undefined> {
		const failure = await this.run(session, work, (attempt) =>
			// Later runs do not wait all over again for an attempt that has stalled.
			session.signal.waitFor(
				attempt.failure,
				{ service: this.service, ms: patienceMs },
				attempt.started.elapsedMs,
			),
		).catch(asFailure);
		if (failure && !isOutage(failure)) throw failure;
		return failure;
	}

	private async run(
		session: Session,
		work: Work,
		wait: (attempt: Attempt) => Attempt['failure'],
	): Attempt['failure'] {
		for (;;) {
			const earlier = this.setbackOn(session.route);
			if (earlier) return earlier;
			session.signal.throwIfStopped();
			const attempt = (this.attempt ??= this.start(session, work));
			const failure = await wait(attempt);
			if (!failure) return undefined;
			if (attempt.route === session.route) return this.setbackOn(session.route) ?? failure;
		}
	}

	private setbackOn(route: string): Failure | undefined {
		const setback = this.setbacks.get(route);
		const waitMs = setback ? setback.waitMs - setback.since.elapsedMs : 0;
		if (!setback || waitMs <= 0) return undefined;
		const { failure } = setback;
		return failure.details.retry_at ? failure : withRetryTime(failure, waitMs);
	}

	private start(session: Session, work: Work): Attempt {
		const { route } = session;
		const remember = (error: unknown): Failure => {
			const setback = this.setbackOf(asFailure(error));
			if (isOutage(setback.failure))
				this.setbacks.set(route, { ...setback, since: new Stopwatch() });
			return setback.failure;
		};
		const failure = work(session.background())
			.then(() => this.setbacks.clear(), remember)
			.finally(() => (this.attempt = undefined)) as Attempt['failure'];
		return { route, started: new Stopwatch(), failure };
	}
}
