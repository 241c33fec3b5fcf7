const HTML_ESCAPES: Record<string, string> = {
	'&': '&amp;',
	'<': '&lt;',
	'>': '&gt;',
	'"': '&quot;',
	"'": '&#39;',
};

export function escapeHtml(text: string): string {
	return text.replace(/[&<>"']/g, (sign) => HTML_ESCAPES[sign]);
}

/** Line breaks, other control characters and direction marks become visible. */
export function oneLine(text: string): string {
	return text.replace(
		/[\p{Cc}\p{Cf}\u2028\u2029]/gu,
		(sign) => `\\u${sign.codePointAt(0)?.toString(16).padStart(4, '0')}`,
	);
}

/** A Markdown code span that the text cannot break out of. */
export function codeSpan(text: string): string {
	const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 1);
	const fence = '`'.repeat(longestRun + 1);
	return `${fence} ${oneLine(text)} ${fence}`;
}
