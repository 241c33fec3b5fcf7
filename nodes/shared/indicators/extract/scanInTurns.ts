import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { chunksOf } from '../parse/chunks';
import type { Indicator } from '../parse/classify';
import { holdsJson } from './escapes';
import { scan } from './scan';

/** Takes each indicator that is found, and returns `false` when it has enough. */
export type Collector = (indicator: Indicator) => boolean;

/** Scans a text of any length without holding n8n's thread. Tells whether it got to the end. */
export async function scanInTurns(
	text: string,
	collect: Collector,
	decode = (chunk: string): string => chunk,
): Promise<boolean> {
	let wantsMore = true;
	let inJson = false;
	for (const chunk of chunksOf(text)) {
		if (turnIsOver()) await nextTurn();
		inJson ||= holdsJson(chunk);
		const found = scan(decode(chunk), inJson);
		if (found.length > 0)
			await forEachInTurns(found, (indicator) => (wantsMore = collect(indicator)));
		if (!wantsMore) break;
	}
	return wantsMore;
}
