import { plausibleIndicator } from '../indicators/extract/candidate';
import { hasDrawing } from '../indicators/extract/drawings';
import { MAX_PLACES } from '../indicators/extract/occurrences';
import { moreTelling, type Observable } from '../indicators/extract/records/observable';
import { scanInTurns } from '../indicators/extract/scanInTurns';
import { classifyObserved, type Indicator } from '../indicators/parse/classify';
import type { WalkProgress, WalkTask } from './findings';
import type { Job } from './process/protocol';
import { walk, type Visit, type VisitedPart } from './walk';

export interface IndicatorSearch {
	/** The most indicators that are of use. */
	limit: number;
}

/** A decoder puts this in the place of a byte that its charset does not have. */
const UNKNOWN_LETTER = '\uFFFD';

/** Bounce addresses can be too long or too odd to be an indicator. Their domain still is one. */
function senderIndicator(address: string): Indicator | undefined {
	const email = classifyObserved(address);
	if (email?.type === 'email') return email;
	return address.includes('@') ? classifyObserved(address.split('@').at(-1) ?? '') : undefined;
}

function hasUnreadableIndicator(text: string): boolean {
	if (!text.includes(UNKNOWN_LETTER)) return false;
	for (const [word] of text.matchAll(/[\w./:%\uFFFD-]{4,2000}/g))
		if (word.includes(UNKNOWN_LETTER) && plausibleIndicator(word.replaceAll(UNKNOWN_LETTER, 'x')))
			return true;
	return false;
}

async function reportDrawing(text: string, { path, report }: Visit<Indicator>): Promise<void> {
	if (await hasDrawing(text))
		report({ kind: 'unchecked', path: `${path} > drawing`, reason: 'unsupported' });
}

class IndicatorFinder {
	private readonly known = new Map<string, { paths: Set<string>; best: Observable }>();
	private isFull = false;

	constructor(private readonly task: WalkTask<IndicatorSearch>) {}

	visit(part: VisitedPart, visit: Visit<Indicator>): void | Promise<void> {
		if (part.kind === 'text' && part.text) return this.scan(part.text, visit);
		if (part.kind === 'html') return reportDrawing(part.html, visit);
		if (part.kind === 'plumbing') return reportDrawing(part.content.toString(), visit);
		if (part.kind === 'sender') {
			const sender = senderIndicator(part.address);
			if (sender) this.add(sender, visit);
		} else if (part.kind === 'link') {
			const link = classifyObserved(URL.parse(part.link)?.href ?? '');
			if (!link || !/^(?:https?|ftp):/.test(link.value)) return this.scan(part.link, visit);
			this.add(link, visit);
		}
	}

	private async scan(text: string, visit: Visit<Indicator>): Promise<void> {
		if (hasUnreadableIndicator(text))
			visit.report({ kind: 'unchecked', path: visit.path, reason: 'unsupported' });
		await reportDrawing(text, visit);
		// A phish greets its victim by address, and a footer repeats it.
		const collect = (found: Indicator): boolean =>
			(found.type === 'email' && visit.isRecipient(found.value)) || this.add(found, visit);
		await scanInTurns(text.replaceAll('\0', ''), collect);
	}

	/** Tells whether more is wanted. Repeats are dropped here, to spare n8n's thread. */
	private add(found: Observable, { path, report }: Visit<Indicator>): boolean {
		const { paths, best } = this.known.get(found.value) ?? { paths: new Set(), best: found };
		if (paths.size === 0 && this.known.size >= this.task.args.limit) {
			if (!this.isFull)
				report({ kind: 'unchecked', path: this.task.file.path, reason: 'too_large' });
			this.isFull = true;
			return false;
		}
		const better = moreTelling(best, found);
		if (better !== best || (paths.size < MAX_PLACES && !paths.has(path))) {
			this.known.set(found.value, { paths: paths.add(path), best: better });
			report({ kind: 'found', found, path });
		}
		return true;
	}
}

export const job: Job<WalkTask<IndicatorSearch>, WalkProgress<Indicator>> = (input, task) => {
	const finder = new IndicatorFinder(task);
	return walk<Indicator>(input, task, (part, visit) => finder.visit(part, visit));
};
