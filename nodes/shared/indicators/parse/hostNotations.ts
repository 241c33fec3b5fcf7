/** A pattern, and what to write in its place. The function gets the match and its groups. */
export type Rewrite = [written: RegExp, plain: string | ((...match: string[]) => string)];

export function rewrite(text: string, rewrites: readonly Rewrite[]): string {
	let result = text;
	for (const [written, plain] of rewrites) {
		// `replace` is typed for a text or for a function, but not for either.
		result = result.replace(written, plain as string);
	}
	return result;
}

/** `(3)bad(7)example(0)`: each label after its length. `[C00C]` is a pointer within the packet. */
function fromDnsLabels(written: string): string {
	const labels = [...written.matchAll(/\((\d+)\)([\w-]+)/g)];
	if (labels.some(([, length, label]) => label.length !== Number(length))) return written;
	return ` ${labels.map(([, , label]) => label).join('.')} `;
}

/** `1.000.000.000` is a number. */
function withoutPadding(written: string): string {
	if (/^\d{1,2}(?:\.\d{3}){3}$|\.000\.000$/.test(written)) return written;
	return written.split('.').map(Number).join('.');
}

/** As Windows DNS writes a name in its debug log. */
export const DNS_LABELS: Rewrite = [
	/(?:\(\d{1,2}\)[\w-]{1,63}(?:\[C[\dA-F]{3}\])?){1,20}\(0\)/g,
	fromDnsLabels,
];

const PADDED_OCTET = String.raw`(?:\d{3}|[1-9]?\d)`;

/** How logs write names and addresses, in a text and in a field alike. */
export const HOST_NOTATIONS: Rewrite[] = [
	DNS_LABELS,
	// Eight groups and a port. With fewer groups, a port cannot be told from a group.
	[/(?<!\w|\b[\da-f]{1,4}:)([\da-f]{4}(?::[\da-f]{1,4}){7}):(\d{1,5})(?![\w:]|\.\d)/gi, '[$1]:$2'],
	// Padded to three digits, as mainframes and printers do. In a URL the zeros mean octal.
	[
		new RegExp(
			String.raw`\b(?=(?:\d{1,3}\.){0,3}0\d\d)(?<!\.|:\/\/(?:[^\s/]{1,99}@)?)(?:${PADDED_OCTET}\.){3}${PADDED_OCTET}(?!\w|\.\w)`,
			'g',
		),
		withoutPadding,
	],
];
