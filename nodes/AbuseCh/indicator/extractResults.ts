import { Failure } from '../../shared/base/failure';
import { mapInTurns } from '../../shared/base/turns';
import { describeIndicator } from '../../shared/indicators/parse/classify';
import type { Context, Outcome } from '../../shared/runtime/operation';
import type { Candidates } from './sources/candidates';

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
