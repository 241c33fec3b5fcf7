import { plausibleIndicator, plain, type Finding } from './candidate';
import { classify } from '../parse/classify';
import { NEXT_CELL, URL_BREAK } from './patterns';

const OPENING: Partial<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };

function indicatorFollows(text: string, at: number): boolean {
	NEXT_CELL.lastIndex = at;
	const { scheme, cell = '' } = NEXT_CELL.exec(text)?.groups ?? {};
	// The shortest indicators have four characters; a run of separators need not be parsed.
	return scheme !== undefined || (cell.length > 3 && plausibleIndicator(cell) !== undefined);
}

/**
 * A comma, semicolon or apostrophe can be part of a URL. It ends one that it also stands in front
 * of, as in CSV; a separator also ends it before another indicator or a shell command.
 */
export function endOfUrl(text: string, start: number, from: number): number {
	for (URL_BREAK.lastIndex = from; ;) {
		const { index = text.length, groups } = URL_BREAK.exec(text) ?? {};
		const sign = groups?.soft;
		if (!sign || sign === text[start - 1]) return index;
		const opensCommand =
			sign === ';' && /^;[a-z]{2,8} [-+./\d]/.test(text.slice(index, index + 12));
		if (sign !== "'" && (opensCommand || indicatorFollows(text, index + 1))) return index;
	}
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

/** The URL, and those that its query carries, as redirectors and mail gateways wrap them. */
export function urlsIn(written: string): Finding[] {
	const text = withoutClosingPunctuation(plain(written));
	// A broken URL, such as `http://bad.example,443` in a log, may still start with a whole one.
	const url =
		classify(text) ?? classify(/^\w+:\/\/[\w.-]+(:\d+)?(?![\w.:-])/.exec(text)?.[0] ?? '');
	if (url?.type !== 'url' || !url.value.includes('=http')) return [url];
	const carried = [...new URL(url.value).searchParams.values()].filter((value) =>
		/^https?:\/\//.test(value),
	);
	return [url, ...carried.map(classify)];
}
