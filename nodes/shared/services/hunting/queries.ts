import { readKeyedList } from '../../api/answers';
import type { Client } from '../../api/client';
import { asFailure } from '../../base/failure';
import { normalizedBy, type Normalized, type RecordList } from '../../base/records';
import { copyOf, inHours, perEdition, replaceCopy } from '../../copies/copy';
import type { Edition } from '../../copies/edition';
import { DOWNLOADS, type Download } from '../../copies/table';
import { FalsePositiveIndex, type Removal } from '../../policy/falsePositives';
import type { RequestLimits } from '../../transport/session';
import { falsePositiveSchema, type FalsePositive } from './falsePositive';
import { HUNTING } from './service';

/** Oldest first. This answer has no envelope. */
export function falsePositives(
	client: Client,
	limits?: RequestLimits,
): Promise<RecordList<Normalized<FalsePositive>>> {
	return client.read(
		HUNTING,
		{ query: 'get_fplist', format: 'json' },
		(answer) => readKeyedList(answer, answer.json, 'removal_id', normalizedBy(falsePositiveSchema)),
		limits,
	);
}

const FALSE_POSITIVES: Download<FalsePositive> = {
	...DOWNLOADS.falsePositives,
	service: HUNTING,
	async fetch(client, limits) {
		const { records, unreadable } = await falsePositives(client, limits);
		return { records: records.map(({ fields }) => fields), unreadable };
	},
	dateOf: (removal) => removal.time_stamp,
	caveatAt: (ageMs) =>
		`The latest removals of false positives may be missing, as their list is ${inHours(ageMs)} old`,
};

const indexOf = perEdition((removals: Removal[]) => FalsePositiveIndex.of(removals));

export interface FalsePositiveCheck extends Pick<Edition<Removal>, 'id' | 'caveat'> {
	index: FalsePositiveIndex;
}

/** The list as a check on other results. */
export async function falsePositiveCheck(client: Client): Promise<FalsePositiveCheck> {
	const copy = await copyOf(client, FALSE_POSITIVES);
	return { id: copy.id, caveat: copy.caveat, index: await indexOf(copy) };
}

/**
 * For a poll that has just read the list, whose answer it shares: from now on, nothing is judged by an
 * older one. A list that is too short to be the copy costs the poll nothing.
 */
export async function renewFalsePositiveCheck(client: Client): Promise<void> {
	await replaceCopy(client, FALSE_POSITIVES).catch((error: unknown) =>
		client.warn(asFailure(error).message),
	);
}
