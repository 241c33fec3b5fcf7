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

export function expectNoSecret(...outputs: unknown[]) {
	const text = JSON.stringify([outputs, logLines]);
	expect([text.includes(AUTH_KEY), text.includes(CATALOG_TOKEN)]).toEqual([false, false]);
}
