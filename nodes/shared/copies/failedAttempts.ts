import { z } from 'zod';

import type { Client } from '../api/client';
import { sha256 } from '../base/digest';
import { Failure } from '../base/failure';
import { Stopwatch } from '../base/stopwatch';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../base/time';
import { neverArrived, withRetryTime } from '../transport/retry';
import { SharedFile } from './files';
import type { Download } from './table';

/** After the first failure in a row, the second and so on. None is longer than the refresh time. */
const GAPS_MS = [MINUTE_MS, 10 * MINUTE_MS, HOUR_MS, 6 * HOUR_MS];
/** Where the gaps of a rationed download begin while a copy serves. */
const FIRST_GAP_WITH_COPY = GAPS_MS.indexOf(HOUR_MS);

/** The last failure on one route. */
const entrySchema = z.object({
	at: z.number(),
	waitMs: z.number().max(DAY_MS),
	inARow: z.number().int().min(0),
	kind: z.enum(['input', 'refused', 'unreadable', 'throttled', 'transient', 'internal']),
	message: z.string(),
	description: z.string(),
	details: z.record(z.union([z.string(), z.number()])),
});
type FailedAttempt = z.infer<typeof entrySchema>;

/** A key that no longer works must be noticed, so an old copy does not hide that. */
export const isOutage = ({ kind }: Failure): boolean =>
	entrySchema.shape.kind.safeParse(kind).success;

/** One workflow's broken proxy, or one account's spent allowance, says nothing about the others. */
export function routeOf(client: Client, { service }: Download<unknown>): string {
	return sha256(`${client.accountWith(service)} ${client.session.route}`);
}

/** How long to wait, and the failure with the reason for that. */
function waitAfter(
	failure: Failure,
	{ service, refreshMs, isRationed }: Download<unknown>,
	earlier: number,
	hasCopy: boolean,
): [ms: number, failure: Failure] {
	if (neverArrived(failure)) return [hasCopy ? GAPS_MS[0] : 0, failure];
	const { retry_at: retryAt, http_status: status } = failure.details;
	const askedMs = retryAt ? Date.parse(`${retryAt}`) - Date.now() : 0;
	const step = earlier + (isRationed && hasCopy ? FIRST_GAP_WITH_COPY : 0);
	const gapMs = Math.min(GAPS_MS[Math.min(step, GAPS_MS.length - 1)], refreshMs);
	if (!isRationed) return [Math.max(gapMs, Math.min(askedMs, HOUR_MS)), failure];
	if (status !== 429) {
		const advice = 'Full downloads have a small daily allowance, so one that failed has to wait.';
		return [Math.max(gapMs, Math.min(askedMs, DAY_MS)), failure.amend({}, advice)];
	}
	const message = `${service.name}'s allowance of full downloads is spent`;
	const advice =
		'It answered: HTTP 429. The allowance is for the account, and renews at 00:00 UTC.';
	const spent = new Failure('throttled', message, advice, { http_status: status });
	return [retryAt ? Math.min(askedMs, DAY_MS) : DAY_MS - (Date.now() % DAY_MS), spent];
}

/** The failures since a download last worked, which all processes on the folder share. */
export class FailedAttempts {
	private readonly byRoute = new Map<string, { entry: FailedAttempt; since: Stopwatch }>();
	private readonly file: SharedFile;

	constructor(path: string) {
		this.file = new SharedFile(`${path}.failures.json`);
	}

	/** The failure that still holds the next attempt back. */
	on(route: string): Failure | undefined {
		const known = this.byRoute.get(route);
		const leftMs = known ? known.entry.waitMs - known.since.elapsedMs : 0;
		if (!known || leftMs <= 0) return undefined;
		const { kind, message, description, details } = known.entry;
		const failure = new Failure(kind, message, description, details);
		return details.retry_at ? failure : withRetryTime(failure, leftMs);
	}

	async load(client: Client): Promise<void> {
		const decode = (bytes: Buffer): Record<string, FailedAttempt> =>
			z.record(entrySchema).parse(JSON.parse(bytes.toString()));
		for (const [route, entry] of Object.entries((await this.file.readNew(client, decode)) ?? {})) {
			const isNews = entry.at > (this.byRoute.get(route)?.entry.at ?? 0) && entry.at <= Date.now();
			if (isNews) this.byRoute.set(route, { entry, since: new Stopwatch(entry.at) });
		}
	}

	async add(
		client: Client,
		download: Download<unknown>,
		cause: Failure,
		hasCopy: boolean,
	): Promise<void> {
		const route = routeOf(client, download);
		const earlier = this.byRoute.get(route)?.entry.inARow ?? 0;
		const [waitMs, failure] = waitAfter(cause, download, earlier, hasCopy);
		const inARow = earlier + (neverArrived(cause) ? 0 : 1);
		const { message } = failure;
		const entry = entrySchema.parse({ ...failure, message, at: Date.now(), waitMs, inARow });
		this.byRoute.set(route, { entry, since: new Stopwatch() });
		await this.save(client);
	}

	/** For when another process's download has worked. That process has cleared the file. */
	forget(): void {
		this.byRoute.clear();
	}

	async clear(client: Client): Promise<void> {
		if (this.byRoute.size === 0) return;
		this.forget();
		await this.save(client);
	}

	private save(client: Client): Promise<void> {
		const entries = [...this.byRoute].map(([route, { entry }]) => [route, entry]);
		return this.file.write(client, () => Buffer.from(JSON.stringify(Object.fromEntries(entries))));
	}
}
