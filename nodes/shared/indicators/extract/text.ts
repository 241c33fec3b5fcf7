import { plausibleIndicator, plain, type Finding } from './candidate';
import { classify, type Indicator } from '../parse/classify';
import { endingOf } from '../parse/domain';
import { unescapeMarkup } from './markup';
import { CANDIDATE, DOTTED_PORT, HASH_OR_IPV4, DEFANGED_DOT } from './patterns';
import { refang } from '../parse/refang';
import { endOfUrl, urlsIn } from './urlInText';

const FINDINGS_A_PART = 5000;

/** Top-level domains that are common file extensions too. In a path they are read as the latter. */
const FILE_EXTENSIONS = new Set('cab java md mov one pl ps pub py rs sh so zip'.split(' '));

/** `/tmp/run.sh` is a file, and `Chrome/120.0.0.0` a version. */
function isPartOfPath({ type, value }: Indicator, before: string): boolean {
	if (type === 'ip') return /[a-z]\/$/i.test(before) && value.endsWith('.0');
	return /(?<![/\\])[/\\]$/.test(before) && FILE_EXTENSIONS.has(endingOf(value));
}

/** After an address, a bare number is a prefix length or a port. */
function pathFollows({ type }: Indicator, after: string): boolean {
	return /^\/[^\s/]/.test(after) && (type === 'domain' || !/^\/\d+(?![\w/]|\.\w)/.test(after));
}

/** What a run holds when it is no name: `<hash>.exe`, `root@192.0.2.1`, `see...bad.example`. */
function* insideRun(run: string): Generator<Finding> {
	if (run.includes('..')) for (const part of run.split(/\.{2,}/)) yield plausibleIndicator(part);
	const [name, afterColon] = run.split(':');
	yield afterColon ? plausibleIndicator(name) : undefined;
	const text = plain(run).replace(DOTTED_PORT, '$1:$2');
	for (const [found] of text.matchAll(HASH_OR_IPV4)) yield classify(found);
}

function* scan(written: string): Generator<Finding> {
	const text = refang(unescapeMarkup(written), DEFANGED_DOT).replaceAll(
		`[${DEFANGED_DOT}]`,
		DEFANGED_DOT,
	);
	const candidates = new RegExp(CANDIDATE);
	const takeUrl = (start: number): Finding[] => {
		candidates.lastIndex = endOfUrl(text, start, candidates.lastIndex);
		return urlsIn(text.slice(start, candidates.lastIndex));
	};

	for (let match = candidates.exec(text); match; match = candidates.exec(text)) {
		const { scheme, encoded, ipv6, name } = match.groups ?? {};
		// In `%20bad.example`, the first two characters belong to the escape.
		const skipped = text[match.index - 1] === '%' && /^[\da-f]{2}/i.test(name ?? '') ? 2 : 0;
		const [whole, start, end] = [
			match[0].slice(skipped),
			match.index + skipped,
			candidates.lastIndex,
		];
		if (scheme) {
			yield* takeUrl(start);
		} else if (encoded) {
			yield* urlsIn(new URLSearchParams(`url=${encoded}`).get('url') ?? '');
		} else if (ipv6) {
			// Leaves out `::` and the `a::b` of source code.
			yield /\d/.test(ipv6) ? classify(ipv6) : undefined;
		} else {
			const found = plausibleIndicator(whole);
			if (!found) yield* insideRun(whole);
			else if (!name) yield found;
			else if (isPartOfPath(found, text.slice(Math.max(0, start - 2), start)))
				yield* [...insideRun(whole)].filter((hash) => !hash?.host);
			else if (pathFollows(found, text.slice(end, end + 8)))
				yield* takeUrl(start).map((url) => url ?? found);
			else yield found;
		}
	}
}

/**
 * The indicators in a text, each once, in order. Stops after `limit`. The work goes through `paced`
 * in small parts, since 10 MB take seconds.
 */
export async function extractIndicators(
	text: string,
	limit: number,
	paced: (work: () => boolean) => Promise<boolean>,
): Promise<Indicator[]> {
	const findings = scan(text);
	const found = new Map<string, Indicator>();
	const scanPart = (): boolean => {
		for (let count = 0; count < FINDINGS_A_PART; count++) {
			const next = findings.next();
			if (next.done || found.size >= limit) return false;
			if (next.value && !found.has(next.value.value)) found.set(next.value.value, next.value);
		}
		return true;
	};
	while (await paced(scanPart));
	return [...found.values()];
}
