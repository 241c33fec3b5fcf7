import * as transport from '../../nodes/shared/transport/exchange';
import { logLines } from '../support/engine/engine';
import { engineWith, sandbox } from '../support/engine/testBed';
import { AUTH_KEY, CATALOG_TOKEN, hashOf } from '../support/sandbox/records';
import {
	cutBody,
	html,
	rateLimited,
	reset,
	says,
	tooManyRequests,
	type Reply,
} from '../support/sandbox/replies';
import type { Received } from '../support/sandbox/request';
import { seededRandom } from '../support/seeded';

export const THROTTLES = [tooManyRequests(), tooManyRequests('1'), rateLimited];
export const FAULTS = [
	...THROTTLES,
	html(500),
	html(503),
	html(),
	reset,
	cutBody,
	says('bad', `${AUTH_KEY} ${CATALOG_TOKEN}`),
];
export const engine = () => engineWith({ catalogToken: CATALOG_TOKEN });

/** A fifth of the answers are faults. Each depends on the seed, the subject and the try, not on timing. */
export function injectFaults(faults: Reply[], subjectOf: (request: Received) => string) {
	const history = new Map<string, Array<Reply | undefined>>();
	sandbox.fault = (request) => {
		const subject = subjectOf(request);
		const earlier = history.get(subject) ?? [];
		const random = seededRandom(
			parseInt(hashOf('md5', `seed 7 ${subject} ${earlier.length}`).slice(0, 8), 16),
		);
		const fault = random() < 0.2 ? faults[Math.floor(random() * faults.length)] : undefined;
		history.set(subject, [...earlier, fault]);
		return fault;
	};
	return history;
}

/**
 * Gives a reply that makes its request time out at once. No other request times out, however
 * long a busy machine takes over it. `jest.restoreAllMocks` ends this.
 */
export function controlTimeouts(): Reply {
	const timeouts: AbortController[] = [];
	const { exchange } = transport;
	const nextTimeout = jest.spyOn(AbortSignal, 'timeout');
	jest.spyOn(transport, 'exchange').mockImplementation((helper, request, ...rest) => {
		const at = timeouts.push(new AbortController()) - 1;
		nextTimeout.mockReturnValueOnce(timeouts[at].signal);
		return exchange(helper, { ...request, headers: { ...request.headers, timeout: at } }, ...rest);
	});
	return ({ req }) => timeouts[Number(req.headers.timeout)].abort();
}

export function expectNoSecret(...outputs: unknown[]) {
	const text = JSON.stringify([outputs, logLines]);
	expect([text.includes(AUTH_KEY), text.includes(CATALOG_TOKEN)]).toEqual([false, false]);
}
