import { isAddress } from './address';
import { classify, needsKnownEnding, type Indicator } from './classify';
import { endingOf, hasKnownEnding } from './domain';
import { unescapeMarkup } from './markup';
import { CANDIDATE, END_OF_QUOTED_URL, END_OF_URL, HASH_OR_IPV4, MEANT_DOT } from './patterns';
import { refang } from './refang';

/** Top-level domains that are common file extensions too. In a path they are read as the latter. */
const FILE_EXTENSIONS = new Set('cab java md mov one pl ps pub py rs sh so zip'.split(' '));
const OPENING: Partial<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };

const FINDINGS_A_PART = 5000;

type Finding = Indicator | undefined;

const plain = (text: string): string => text.replaceAll(MEANT_DOT, '.');

function endOfUrl(text: string, start: number, from: number): number {
	const end = text[start - 1] === "'" ? END_OF_QUOTED_URL : END_OF_URL;
	end.lastIndex = from;
	return end.exec(text)?.index ?? text.length;
}

/** Drops the sentence's punctuation, and closing brackets that the URL did not open. */
function withoutClosingPunctuation(url: string): string {
	const unopened = new Map<string, number>();
	let end = url.length;
	for (; end > 0; end--) {
		const last = url[end - 1];
		const opening = OPENING[last];
		if (opening) {
			const surplus = unopened.get(last) ?? url.split(last).length - url.split(opening).length;
			if (surplus <= 0) break;
			unopened.set(last, surplus - 1);
		} else if (!".,;:!?'*|…".includes(last)) break;
	}
	return url.slice(0, end);
}

function withoutEdges(name: string): string {
	let [start, end] = [0, name.length];
	while (start < end && name[start] === '-') start++;
	while (end > start && '-_.'.includes(name[end - 1])) end--;
	return name.slice(start, end);
}

function believable(candidate: string): Finding {
	const indicator = classify(withoutEdges(plain(candidate)));
	const { host = '' } = indicator ?? {};
	if (!indicator || !needsKnownEnding(indicator) || isAddress(host)) return indicator;
	return hasKnownEnding(host) || candidate.includes(MEANT_DOT) ? indicator : undefined;
}

/** `/tmp/run.sh` is a file, and `Chrome/120.0.0.0` a version. */
function isPartOfPath({ type, value }: Indicator, before: string): boolean {
	if (type === 'ip') return /[a-z]\/$/i.test(before) && value.endsWith('.0');
	return /(?<![/\\])[/\\]$/.test(before) && FILE_EXTENSIONS.has(endingOf(value));
}

/** After an address, a bare number is a prefix length or a port. */
function pathFollows({ type }: Indicator, after: string): boolean {
	return /^\/[^\s/]/.test(after) && (type === 'domain' || !/^\/\d+(?![\w/]|\.\w)/.test(after));
}

/** What a run holds when it is no name: `<hash>.exe`, `192.0.2.1-192.0.2.9`, `see...bad.example`. */
function* insideRun(run: string): Generator<Finding> {
	if (run.includes('..')) for (const part of run.split(/\.{2,}/)) yield believable(part);
	const [name, afterColon] = run.split(':');
	if (afterColon) yield believable(name);
	for (const [text] of plain(run).matchAll(HASH_OR_IPV4)) yield classify(text);
}

function* scan(written: string): Generator<Finding> {
	const text = refang(unescapeMarkup(written), MEANT_DOT).replaceAll(`[${MEANT_DOT}]`, MEANT_DOT);
	const candidates = new RegExp(CANDIDATE);
	const takeUrl = (start: number): string => {
		candidates.lastIndex = endOfUrl(text, start, candidates.lastIndex);
		return withoutClosingPunctuation(plain(text.slice(start, candidates.lastIndex)));
	};

	for (let match = candidates.exec(text); match; match = candidates.exec(text)) {
		const { 0: whole, 1: scheme, 2: ipv6, 3: name, index: start } = match;
		const end = candidates.lastIndex;
		if (scheme) {
			const url = takeUrl(start);
			// A broken URL, such as `http://bad.example,443` in a CSV log, still has a start that is one.
			yield classify(url) ?? classify(/^\w+:\/\/[\w.-]*(:\d+)?/.exec(url)?.[0] ?? '');
		} else if (ipv6) {
			// Leaves out `::` and the `a::b` of source code.
			if (/\d/.test(ipv6)) yield classify(ipv6);
		} else if (name) {
			const host = believable(name);
			if (!host) yield* insideRun(name);
			else if (isPartOfPath(host, text.slice(Math.max(0, start - 2), start)))
				yield* [...insideRun(name)].filter((hash) => !hash?.host);
			else if (pathFollows(host, text.slice(end, end + 8))) yield classify(takeUrl(start)) ?? host;
			else yield host;
		} else {
			yield believable(whole);
		}
	}
}

/**
 * The indicators in a text, each once, in order. Stops after `most`. The work goes through `paced`
 * in small parts, since 10 MB take seconds.
 */
export async function extractIndicators(
	text: string,
	most: number,
	paced: (work: () => boolean) => Promise<boolean>,
): Promise<Indicator[]> {
	const findings = scan(text);
	const found = new Map<string, Indicator>();
	const scanPart = (): boolean => {
		for (let count = 0; count < FINDINGS_A_PART; count++) {
			const next = findings.next();
			if (next.done || found.size >= most) return false;
			if (next.value && !found.has(next.value.value)) found.set(next.value.value, next.value);
		}
		return true;
	};
	while (await paced(scanPart));
	return [...found.values()];
}
