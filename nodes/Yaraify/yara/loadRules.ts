// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- the cache is a dependency
import { LRUCache } from 'lru-cache';

import { sha256 } from '../../shared/base/digest';
import { Failure } from '../../shared/base/failure';
import { mapInTurns } from '../../shared/base/turns';
import { ruleFilesIn } from './archive';
import { checkEach, requireRules, RULE_TEXT } from './check';
import type { RuleSet } from './engine';
import { cleanSource } from './tokens';

/** Rules that are ready for a scan. */
export interface LoadedRules {
	ruleSet: RuleSet;
	loaded: number;
	skipped: number;
	skippedFiles: string[];
}

type Load = () => Promise<LoadedRules>;

/** Runs that want the same rules share one check, and a failed one is not kept. */
const checked = new LRUCache<string, LoadedRules, Load>({
	max: 16,
	ignoreFetchAbort: true,
	fetchMethod: (_key, _stale, { context: load }) => load(),
});

const once = (key: string, load: Load): Promise<LoadedRules> =>
	checked.forceFetch(key, { context: load });

async function ruleSetOf(sources: string[]): Promise<RuleSet> {
	const hashes = await mapInTurns(sources, (source) => sha256(source));
	return { id: sha256(hashes.join()), sources };
}

export async function loadOwnRules(typed: string): Promise<LoadedRules> {
	const ruleSet = await ruleSetOf([cleanSource(typed)]);
	return await once(`own ${ruleSet.id}`, async () => {
		const [check] = await checkEach(ruleSet.sources);
		requireRules(check, RULE_TEXT);
		return { ruleSet, loaded: check.ruleCount, skipped: 0, skippedFiles: [] };
	});
}

/** A file is skipped whole, since its rules may depend on each other. */
async function withoutUnusable(files: Array<{ name: string; text: string }>): Promise<LoadedRules> {
	const checks = await checkEach(files.map(({ text }) => text));
	const all = files.map((file, at) => ({ ...file, ...checks[at] }));
	let usable = all.filter(({ errors }) => errors.length === 0);
	const usableSet = (): Promise<RuleSet> => ruleSetOf(usable.map(({ text }) => text));

	// A rule that never ends would cost every scan. Trying each alone is slow, so all go first.
	const [together] = await checkEach([await usableSet()]);
	if (together.errors.length > 0) {
		const alone = await checkEach(await Promise.all(usable.map(({ text }) => ruleSetOf([text]))));
		usable = usable.filter((_, at) => alone[at].errors.length === 0);
	}

	const kept = new Set(usable);
	const skipped = all.filter((file) => !kept.has(file));
	const loaded = usable.reduce((sum, { ruleCount }) => sum + ruleCount, 0);
	if (loaded === 0)
		throw new Failure(
			'unreadable',
			"YARAify's archive holds no rule that can be run",
			"Check the credential's Rules Archive URL, or try again later.",
		);
	return {
		ruleSet: await usableSet(),
		loaded,
		// A broken rule may not be whole enough to be counted.
		skipped: skipped.reduce((sum, { ruleCount }) => sum + Math.max(1, ruleCount), 0),
		skippedFiles: skipped.map(({ name }) => name),
	};
}

export async function loadPublicRules(zip: Buffer): Promise<LoadedRules> {
	return await once(`archive ${sha256(zip)}`, async () => {
		const files = await ruleFilesIn(zip);
		// The service rebuilds the archive every 5 minutes, mostly with the same rules.
		const { id } = await ruleSetOf(files.map(({ text }) => text));
		return await once(`public ${id}`, () => withoutUnusable(files));
	});
}
