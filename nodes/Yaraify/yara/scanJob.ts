import type { WalkProgress, WalkTask } from '../../shared/files/findings';
import { unsupported } from '../../shared/files/kinds';
import type { Job } from '../../shared/files/process/protocol';
import type { FormatReader } from '../../shared/files/reader';
import { onlyHashed, picture } from '../../shared/files/readers/picture';
import { walk, type VisitedPart } from '../../shared/files/walk';
import { matchesIn, type MatchedRule, type RuleSet } from './engine';

/* eslint-disable no-control-regex -- signatures are made of such bytes */
/** These hold other files, and no reader opens them. */
const CLOSED_CONTAINERS = {
	oneNote: /^\xE4\x52\x5C\x7B/,
	help: /^ITSF/,
	aceArjLha: /^.{7}\*\*ACE\*\*|^\x60\xEA|^..-l[hz].-/s,
	lz4LzipLzmaCompress: /^(?:\x04\x22\x4D\x18|LZIP|\x5D\0\0|\x1F\x9D)/,
	cpioXarSquashfsRpm: /^(?:07070[127]|xar!|hsqs|\xED\xAB\xEE\xDB)/,
	encoded: /^#@~\^|^\s*\(This file must be converted with BinHex/,
};
/* eslint-enable no-control-regex */

/** The scan of its bytes is the whole check of a picture, a program or data in no known format. */
function mayHoldFiles(reader: FormatReader, content: Buffer): boolean {
	if (reader !== unsupported) return reader !== picture && reader !== onlyHashed;
	const opening = content.toString('latin1', 0, 512);
	return Object.values(CLOSED_CONTAINERS).some((signature) => signature.test(opening));
}

/** Besides files, these are a document's own parts and a mail's bodies, which are often encoded. */
function bytesOf(part: VisitedPart): Buffer | undefined {
	if ('content' in part) return part.kind === 'file' || part.name ? part.content : undefined;
	if (part.kind === 'html' && part.name === 'html') return Buffer.from(part.html);
	const isBody = part.kind === 'text' && part.name === 'text' && part.text.trim() !== '';
	return isBody ? Buffer.from(part.text) : undefined;
}

function scan(content: Buffer, ruleSets: RuleSet[]): MatchedRule[] {
	try {
		return ruleSets.flatMap((ruleSet) => matchesIn(content, ruleSet));
	} catch {
		// eslint-disable-next-line @n8n/community-nodes/no-restricted-globals -- the parent reports this file, and goes on with a fresh engine
		return process.exit(1);
	}
}

export const job: Job<WalkTask<RuleSet[]>, WalkProgress<MatchedRule>> = (input, task) => {
	const matchesByPath = new Map<string, MatchedRule[]>();
	return walk<MatchedRule>(
		input,
		task,
		(part, { path, report }) => {
			const content = bytesOf(part);
			if (!content?.length) return undefined;
			const matches = scan(content, task.args);
			if (part.kind === 'file') matchesByPath.set(path, matches);
			// A body that was not encoded has matched already, as a part of its mail.
			const known = 'content' in part ? [] : matchesByPath.get(path.replace(/ > \w+$/, ''));
			for (const found of matches)
				if (!known?.some(({ name }) => name === found.name)) report({ kind: 'found', found, path });
			// A promise makes the walk send these matches before it opens the file.
			return Promise.resolve();
		},
		mayHoldFiles,
	);
};
