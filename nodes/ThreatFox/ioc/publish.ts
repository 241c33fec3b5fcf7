import { z } from 'zod';

import { parseAnswer } from '../../shared/api/answers';
import { bulletList, excerpt, Failure, rethrowWith } from '../../shared/base/failure';
import { count, textList } from '../../shared/base/records';
import type { Context, Outcome } from '../../shared/runtime/operation';
import { THREAT_FOX } from '../../shared/services/threatFox/service';

const receiptSchema = z.object({
	data: z.object({
		ok: z.array(z.string()),
		ignored: textList,
		duplicated: textList,
		reward: count,
	}),
});

type Receipt = Record<'accepted' | 'ignored' | 'duplicated', string[]> & { reward: number | null };

/** Sends one request after the other, so that a failure can say what is public already. */
export async function publish(
	requests: Array<{ ioc_type: string }>,
	{ client, once }: Context,
): Promise<Receipt> {
	const total: Receipt = { accepted: [], ignored: [], duplicated: [], reward: null };
	for (const request of requests) {
		const published = total.accepted.join(', ');
		const { data } = await once(`submit ${request.ioc_type}`, () =>
			client.write(THREAT_FOX, request, (answer) => parseAnswer(answer, receiptSchema)),
		).catch(rethrowWith(published ? { published } : {}));
		total.accepted = total.accepted.concat(data.ok);
		total.ignored = total.ignored.concat(data.ignored);
		total.duplicated = total.duplicated.concat(data.duplicated);
		if (data.reward !== null) total.reward = (total.reward ?? 0) + data.reward;
	}
	return total;
}

/** What of one item is public, or may be. */
function publishedOf(outcome: Outcome | undefined): string[] {
	if (!(outcome instanceof Failure)) return (outcome?.json.accepted ?? []) as string[];
	const { published, outcome: fate } = outcome.details;
	return [
		...(fate === 'unknown' ? ['unknown, so check it'] : []),
		...(published ? [`${published}`] : []),
	];
}

/** For the error that ends a run, since submissions cannot be taken back. */
export function describePublished(outcomes: Outcome[][]): string {
	const lines = outcomes.flatMap(([outcome], index) => {
		const published = publishedOf(outcome);
		return published.length > 0 ? `Item ${index}: ${excerpt(published.join(', '))}` : [];
	});
	if (lines.length === 0) return '\nNo item was published.';
	return `\nAlready published:${bulletList(lines, lines.length)}`;
}
