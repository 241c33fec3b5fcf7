import type { IDataObject } from 'n8n-workflow';

import { wireName } from '../../shared/api/wireNames';
import { counted } from '../../shared/base/limits';
import { caveatKeys } from '../../shared/base/records';
import type { FileFinding } from '../../shared/files/findings';
import type { UnreadReason } from '../../shared/files/reader';
import { render } from '../../shared/report/render';
import { named } from '../../shared/services/yaraify/records/scanSummary';
import { YARAIFY } from '../../shared/services/yaraify/service';
import type { MatchedRule } from './engine';
import type { LoadedRules } from './loadRules';

/** More would only swell the result. A rule's first match is always kept. */
const MAX_LISTED = 1000;

function matchOf({ name, meta }: MatchedRule, path: string): IDataObject {
	const value = (key: string): string | null =>
		meta[key] ?? meta[wireName(YARAIFY, key, 'neutral')] ?? null;
	return {
		rule_name: name,
		found_in: path,
		author: value('author'),
		description: value('description'),
		reference: value('reference') ?? value('yarahub_reference_link'),
		yarahub_uuid: value('yarahub_uuid'),
	};
}

/** Gathers what the scan of one input file finds. */
export class LocalScan {
	private hash: string | undefined;
	private readonly names = new Set<string>();
	/** After a process ended, a finding may come twice. */
	private readonly matches = new Map<string, IDataObject>();
	private readonly reasons = new Map<string, UnreadReason>();

	add(finding: FileFinding<MatchedRule>): void {
		const { path } = finding;
		if (finding.kind === 'file') this.hash ??= finding.hash;
		else if (finding.kind === 'found') {
			const match = matchOf(finding.found, path);
			if (this.matches.size < MAX_LISTED || !this.names.has(finding.found.name))
				this.matches.set(JSON.stringify(match), match);
			this.names.add(finding.found.name);
		} else {
			// A script or a QR code that was not understood hides no bytes from the rules.
			const hidesBytes = finding.reason !== 'script' && !path.endsWith(' > QR code');
			if (hidesBytes && this.reasons.size < MAX_LISTED && !this.reasons.has(path))
				this.reasons.set(path, finding.reason);
		}
	}

	/** `caveat` says that the public rules are out of date. */
	result(fileName: string, rules: LoadedRules[], caveat?: string): IDataObject {
		const total = (key: 'loaded' | 'skipped'): number =>
			rules.reduce((sum, each) => sum + each[key], 0);
		const isWhole = this.reasons.size === 0;
		const [headline, ...rest] = this.sentences(total('skipped'), Boolean(caveat));
		const tone = this.names.size === 0 && isWhole ? 'neutral' : 'warning';
		return {
			file_name: fileName,
			sha256_hash: this.hash,
			matched: this.names.size > 0 || (isWhole ? false : null),
			yara_matches: [...this.names],
			matches: [...this.matches.values()],
			rules_loaded: total('loaded'),
			rules_skipped: total('skipped'),
			complete: isWhole,
			unchecked: [...this.reasons].map(([name, reason]) => ({ name, reason })),
			summary: [headline, ...rest].join(' '),
			html: render({ headline, lead: rest.map((sentence) => [sentence]), tone }, 'html'),
			...caveatKeys(caveat),
		};
	}

	private sentences(skipped: number, isOutdated: boolean): string[] {
		const [found] = named('YARA', [...this.names]);
		const { size: unchecked } = this.reasons;
		const sentences = [
			found && `Matched: ${found}.`,
			found && 'A match is a hint, not a verdict.',
			!found && unchecked === 0 && 'Nothing matched, which does not rule out a threat.',
			unchecked > 0 &&
				`The scan is incomplete: ${counted(unchecked, 'part')} could not be checked.`,
			skipped > 0 && `${counted(skipped, 'public rule')} could not be run.`,
			isOutdated && 'The public rules are out of date.',
		];
		return sentences.filter((sentence) => typeof sentence === 'string');
	}
}
