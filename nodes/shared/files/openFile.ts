/* eslint-disable @n8n/community-nodes/no-restricted-imports -- this runs in the reading process */
import { setTimeout as sleep } from 'node:timers/promises';

import { sha256 } from '../base/digest';
import { excerpt } from '../base/failure';
import { MAX_PLACES } from '../indicators/extract/occurrences';
import { scanText } from '../indicators/extract/text';
import { classifyObserved, type Indicator } from '../indicators/parse/classify';
import type { Finding, Order, Place, Report } from './findings';
import { readerFor } from './kinds';
import { MAX_DEPTH, MAX_FILE_BYTES } from './limits';
import type { Job } from './process/protocol';
import type { Budget, File, Part, UnreadReason } from './reader';
import { readHtml } from './readers/html';

/** How often a long text's findings are reported. */
const REPORT_MS = 200;

type Reports = AsyncGenerator<Report, void, void>;

/** Where a part stands, and what its containers pass down to it. */
interface Scope extends Place {
	depth: number;
	/** Wrappings that are no step of the way. They too must not nest without end. */
	wrappings: number;
	recipients: Array<Set<string>>;
}

const step = (way: string, name?: string): string =>
	[way, excerpt(name ?? '')].filter(Boolean).join(' > ');

/** Bounce addresses can be too long or too odd to be an indicator. Their domain still is one. */
function senderIndicator(address: string): Indicator | undefined {
	const email = classifyObserved(address);
	if (email?.type === 'email') return email;
	return address.includes('@') ? classifyObserved(address.split('@').at(-1) ?? '') : undefined;
}

/** The one loop over a file and all that is in it. It owns depth, count and bytes. */
class Opening {
	private findings: Finding[] = [];
	private readonly waysOf = new Map<string, Set<string>>();
	private readonly budget: Budget;
	private isFull = false;

	constructor(private readonly order: Order) {
		const { allowance } = order;
		this.budget = {
			get maxBytes() {
				return Math.max(0, Math.min(MAX_FILE_BYTES, allowance.unpackedBytes));
			},
			spend: (bytes) => void (allowance.unpackedBytes -= bytes),
		};
	}

	report({ way, hash }: Place): Report {
		const { findings, order } = this;
		this.findings = [];
		return { findings, reading: { way, hash }, allowance: order.allowance };
	}

	async *open(file: File, outer: Scope): Reports {
		if (file.content.length === 0) return;
		const scope = { ...outer, recipients: [...outer.recipients, new Set<string>()] };
		const skipped = this.order.skip.get(scope.hash);
		if (skipped) return this.unchecked(scope, skipped);
		yield this.report(scope);
		const reader = readerFor(file.content);
		if (Math.max(scope.depth, scope.wrappings) > MAX_DEPTH || file.content.length > MAX_FILE_BYTES)
			return this.unchecked(scope, 'too_large');
		try {
			yield* this.takeAll(reader.read(file, this.budget), file, scope);
		} catch {
			this.unchecked(scope, 'damaged');
		}
	}

	private async *takeAll(
		parts: Iterable<Part> | AsyncIterable<Part>,
		file: File,
		scope: Scope,
	): Reports {
		for await (const part of parts) {
			const isContent = ['file', 'unwrapped', 'html', 'unchecked'].includes(part.kind);
			if (isContent && --this.order.allowance.parts < 0) return this.unchecked(scope, 'too_large');
			yield* this.take(part, file, scope);
		}
	}

	private async *take(part: Part, file: File, scope: Scope): Reports {
		const way = step(scope.way, 'name' in part ? part.name : '');
		const unwrapped = { ...scope, way, wrappings: scope.wrappings + 1 };
		switch (part.kind) {
			case 'file': {
				if (part.content.length === 0) return;
				const place = { way, hash: sha256(part.content) };
				this.findings.push({ kind: 'file', ...place });
				yield* this.open(part, { ...scope, ...place, depth: scope.depth + 1, wrappings: 0 });
				return yield this.report(scope);
			}
			case 'unwrapped':
				return yield* this.open({ ...part, name: file.name }, unwrapped);
			case 'html':
				if (unwrapped.wrappings > MAX_DEPTH) return this.unchecked(unwrapped, 'too_large');
				return yield* this.takeAll(readHtml(part.html), file, unwrapped);
			case 'text':
				return yield* this.scan(part.text, way, scope);
			case 'link': {
				const link = classifyObserved(URL.parse(part.link)?.href ?? '');
				if (!link || !/^(?:https?|ftp):/.test(link.value))
					return yield* this.scan(part.link, way, scope);
				return void this.add(link, way);
			}
			case 'sender': {
				const sender = senderIndicator(part.address);
				return void (sender && this.add(sender, way));
			}
			case 'recipient':
				return void scope.recipients.at(-1)?.add(part.address.toLowerCase());
			case 'unchecked':
				return this.unchecked({ ...scope, way }, part.reason);
		}
	}

	private async *scan(text: string, way: string, scope: Scope): Reports {
		if (!text) return;
		// A phish greets its victim by address, and a footer repeats it.
		const isRecipient = ({ type, value }: Indicator): boolean =>
			type === 'email' && scope.recipients.some((addresses) => addresses.has(value));
		const collect = (found: Indicator): boolean => isRecipient(found) || this.add(found, way);
		const scanned = scanText(text, collect).then(() => true);
		while (!(await Promise.race([scanned, sleep(REPORT_MS, false)]))) yield this.report(scope);
	}

	/** Tells whether more is wanted. Repeats are dropped here, to spare n8n's thread. */
	private add(indicator: Indicator, way: string): boolean {
		const ways = this.waysOf.get(indicator.value) ?? new Set();
		if (ways.size === 0 && this.waysOf.size >= this.order.limit) {
			if (!this.isFull) this.unchecked(this.order.file, 'too_large');
			this.isFull = true;
			return false;
		}
		if (ways.size < MAX_PLACES && !ways.has(way)) {
			this.waysOf.set(indicator.value, ways.add(way));
			this.findings.push({ kind: 'indicator', indicator, way });
		}
		return true;
	}

	private unchecked({ way, hash }: Place, reason: UnreadReason): void {
		this.findings.push({ kind: 'unchecked', way, hash, reason });
	}
}

export const job: Job<Order, Report> = async function* (input, order) {
	const chunks: Buffer[] = [];
	for await (const chunk of input) chunks.push(chunk);
	const file = { name: order.file.name, content: Buffer.concat(chunks.splice(0)) };
	const opening = new Opening(order);
	yield* opening.open(file, { ...order.file, depth: 0, wrappings: 0, recipients: [] });
	yield opening.report(order.file);
};
