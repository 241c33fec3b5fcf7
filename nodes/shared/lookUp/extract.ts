import { Failure } from '../base/failure';
import { mapInTurns } from '../base/turns';
import { describeIndicator } from '../indicators/parse/classify';
import type { Context, Outcome } from '../runtime/operation';
import type { Candidates } from './candidates';

export const EXTRACT = {
	value: 'extract',
	name: 'Extract',
	action: 'Extract indicators',
	description:
		'Find addresses, domains, URLs, e-mail addresses and hashes, each once, without any request',
	query: 'none',
};

export function extractResults(
	{ entries }: Candidates,
	source: string,
	context: Context,
): Promise<Outcome[]> {
	return mapInTurns(entries, (entry) => {
		if (entry instanceof Failure) {
			if (context.continuesOnFail) return entry;
			throw entry;
		}
		const json = describeIndicator(entry.indicator);
		return { json: source === 'text' ? json : { ...json, found_in: entry.foundIn } };
	});
}
