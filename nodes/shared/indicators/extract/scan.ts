import { classify, classifyObserved, type Indicator } from '../parse/classify';
import { FILE_EXTENSIONS } from '../parse/domain';
import { plain, plausibleIndicator } from './candidate';
import { percentDecoded } from './linkSchemes';
import { isId, isLookalike, isObjectKey } from './lookalikes';
import { matchAt } from './matchAt';
import {
	AUTHORITY,
	CANDIDATE,
	DEFANGED_DOT,
	HASH_OR_IPV4,
	MAY_HOLD_INDICATOR,
	SCHEME_BEFORE,
} from './patterns';
import { isSecret } from './secrets';
import { normalized } from './notations';
import { delimitedLink, endOfUrl, withoutClosingPunctuation } from './urlEnd';

/** What was read at one place, and where the search goes on. */
interface Scanned {
	found: Array<Indicator | undefined>;
	end: number;
	/** Whether the word reads the same wherever it stands, so that its repeats can be skipped. */
	isSettled?: boolean;
}

const SAMPLE_FILE = new RegExp(`^[\\da-f]{32,}\\.(?:${FILE_EXTENSIONS.join('|')})$`, 'i');

function readUrl(text: string, start: number, from: number): Scanned {
	const delimited = delimitedLink(text, start);
	const end = delimited ? start + delimited.length : endOfUrl(text, start, from);
	const whole = plain(text.slice(start, end));
	const written = delimited ? whole : withoutClosingPunctuation(whole);
	const url = classifyObserved(written);
	if (url) return { found: [url], end };
	// A broken URL, such as `http://bad.example,443` in a log, may still start with a whole one.
	return { found: [classify(/^\w+:\/\/[\w.-]+(:\d+)?(?![\w.:-])/.exec(written)?.[0] ?? '')], end };
}

function readAtSlashes(text: string, start: number, end: number): Scanned {
	const [, listed, glued] = matchAt(SCHEME_BEFORE, text, start) ?? [];
	const scheme = listed ?? glued;
	if (scheme) return readUrl(text, start - scheme.length, end);
	const [authority = '', host = ''] = matchAt(AUTHORITY, text, end) ?? [];
	const found = plausibleIndicator(host);
	const isHost = found?.host && !isLookalike(found, text, end + authority.length - host.length);
	return { found: isHost ? [found] : [], end: end + authority.length };
}

/** After an address, a bare number is a prefix length or a port. */
function pathFollows({ type }: Indicator, after: string): boolean {
	return /^\/[^\s/]/.test(after) && (type === 'domain' || !/^\/\d+(?![\w/]|\.\w)/.test(after));
}

/** What a run holds when it is no name: `<hash>.exe`, `root@192.0.2.1`, `see...bad.example`. */
function insideRun(run: string): Scanned['found'] {
	// A decimal number, such as the seconds of a timestamp, is common and holds nothing.
	if (/^\d{1,12}\.\d{1,12}Z?$/.test(run)) return [];
	const found = run.includes('..') ? run.split(/\.{2,}/).map(plausibleIndicator) : [];
	const [name, afterColon] = run.split(':');
	if (afterColon) found.push(plausibleIndicator(name));
	for (const written of plain(run).match(HASH_OR_IPV4) ?? []) found.push(classify(written));
	return found;
}

function readWord(text: string, start: number, end: number, isName: boolean): Scanned {
	const word = text.slice(start, end);
	const found = plausibleIndicator(word);
	if (!found) {
		const inside = insideRun(word);
		// A token or an ID may have parts, as in `<id>.<secret>`. `<hash>.exe` is a file under any key.
		const isToken =
			inside.length > 0 &&
			!/\.[a-z]{2,4}$/i.test(word) &&
			(isSecret(text, start) || isId(text, start));
		return {
			found: isToken ? inside.filter((part) => part?.host) : inside,
			end,
			isSettled: !isToken,
		};
	}
	const isSample = found.type === 'domain' && SAMPLE_FILE.test(word);
	if (!word.includes(DEFANGED_DOT) && (isSample || isLookalike(found, text, start))) {
		return {
			found: found.type === 'domain' ? insideRun(word).filter((hash) => !hash?.host) : [],
			end,
		};
	}
	if (!isName || !pathFollows(found, text.slice(end, end + 8)))
		return { found: [found], end, isSettled: true };
	const url = readUrl(text, start, end);
	// `"app.kubernetes.io/name":` is a key.
	if (isObjectKey(text, start, url.end)) return { found: [], end: url.end };
	return { found: [url.found[0] ?? found], end: url.end };
}

function readCandidate(text: string, match: RegExpExecArray): Scanned {
	const [, slashes, encoded, ipv6, name] = match;
	const [start, end] = [match.index, match.index + match[0].length];
	if (slashes) return readAtSlashes(text, start, end);
	if (encoded) return { found: readUrl(percentDecoded(encoded), 0, 0).found, end };
	if (ipv6) {
		// Leaves out `::` and the `a::b` of source code.
		const address = /\d/.test(ipv6) ? classify(ipv6) : undefined;
		return { found: address && !isLookalike(address, text, start) ? [address] : [], end };
	}
	// In `%20bad.example`, the first two characters belong to the escape.
	const skipped = text[start - 1] === '%' && /^[\da-f]{2}/i.test(name ?? '') ? 2 : 0;
	const scanned = readWord(text, start + skipped, end, name !== undefined);
	return skipped ? { ...scanned, isSettled: false } : scanned;
}

/** The indicators in one chunk of text, in order. Some may be repeats. */
export function scan(chunk: string, inJson: boolean): Indicator[] {
	if (!MAY_HOLD_INDICATOR.test(chunk)) return [];
	const text = normalized(chunk, inJson);
	const indicators: Indicator[] = [];
	// Logs repeat the same few words, and judging one costs more than finding it.
	const settled = new Set<string>();
	let position = 0;
	for (let match; (match = matchAt(CANDIDATE, text, position));) {
		position = match.index + match[0].length;
		if (settled.has(match[0]) && text[position] !== '/' && text[match.index - 1] !== '%') continue;
		const { found, end, isSettled } = readCandidate(text, match);
		if (isSettled) settled.add(match[0]);
		for (const indicator of found) if (indicator) indicators.push(indicator);
		position = end;
	}
	return indicators;
}
