/** The named references that occur in or next to an indicator. */
const NAMED: Partial<Record<string, string>> = {
	amp: '&',
	apos: "'",
	colon: ':',
	commat: '@',
	gt: '>',
	lt: '<',
	nbsp: ' ',
	period: '.',
	quot: '"',
	sol: '/',
};
const REFERENCE = new RegExp(
	`&(?:#(\\d{1,5}|x[\\da-f]{1,4})|(${Object.keys(NAMED).join('|')}));`,
	'gi',
);

/** How rsyslog writes a tab or a line break. */
const SYSLOG_ESCAPE = /#01[125]/g;

/** Undoes HTML's character references, syslog's escapes and, in text that holds JSON, its escapes. */
export function unescapeMarkup(text: string): string {
	const unescaped = /": ?["[{]|^\s*\[\s*"/.test(text)
		? text.replace(/\\(?:u[\da-f]{4}|[\\/"nrt])/g, (escape) => JSON.parse(`"${escape}"`) as string)
		: text;
	return unescaped
		.replace(REFERENCE, (_, code?: string, name = '') =>
			code ? String.fromCharCode(Number(`0${code}`)) : (NAMED[String(name).toLowerCase()] ?? ''),
		)
		.replace(SYSLOG_ESCAPE, ' ');
}
