import { Failure } from '../base/failure';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../base/time';
import { neverArrived } from '../transport/retry';
import type { Download } from './table';

/** A failed download, and how long to wait before the next. */
export interface Wait {
	failure: Failure;
	ms: number;
}

export function waitAfter(failure: Failure, download: Download<unknown>, hasCopy: boolean): Wait {
	if (!download.isRationed) return { failure, ms: hasCopy ? 5 * MINUTE_MS : 0 };
	if (neverArrived(failure)) return { failure, ms: 0 };
	const { retry_at: retryAt, http_status: status } = failure.details;
	const askedMs = retryAt ? Math.min(DAY_MS, Date.parse(`${retryAt}`) - Date.now()) : undefined;
	if (status !== 429) {
		const advice = 'Full downloads have a small daily allowance, so one that failed has to wait.';
		return { failure: failure.amend({}, advice), ms: Math.max(HOUR_MS, askedMs ?? 0) };
	}
	const message = `${download.service.name}'s allowance of full downloads is spent`;
	const advice =
		'It answered: HTTP 429. The allowance is for the account, and renews at 00:00 UTC.';
	return {
		failure: new Failure('throttled', message, advice, { http_status: status }),
		ms: askedMs ?? DAY_MS - (Date.now() % DAY_MS),
	};
}
