import type { Substitution } from './substitution';

/** `(3)bad(7)example(0)`: each label after its length. `[C00C]` is a pointer within the packet. */
function fromDnsLabels(written: string): string {
	const labels = [...written.matchAll(/\((\d+)\)([\w-]+)/g)];
	if (labels.some(([, length, label]) => label.length !== Number(length))) return written;
	return ` ${labels.map(([, , label]) => label).join('.')} `;
}

/** `1.000.000.000` is a number, and `01.02.003.4` a version. */
function withoutPadding(written: string): string {
	if (/^\d{1,2}(?:\.\d{3}){3}$|\.000\.000$|\b0\d\b/.test(written)) return written;
	return written.split('.').map(Number).join('.');
}

/** As Windows DNS writes a name in its debug log. */
export const DNS_LABELS: Substitution = [
	/(?:\(\d{1,2}\)[\w-]{1,63}(?:\[C[\dA-F]{3}\])?){1,20}\(0\)/g,
	fromDnsLabels,
];

/** How logs write names and addresses, in a text and in a field alike. */
export const HOST_NOTATIONS: Substitution[] = [
	DNS_LABELS,
	// Eight groups and a port. With fewer groups, a port cannot be told from a group.
	[
		/([\da-f]{4}:(?<!(?:\w|\b[\da-f]{1,4}:).{5})(?:[\da-f]{1,4}:){6}[\da-f]{1,4}):(\d{1,5})(?![\w:]|\.\d)/gi,
		'[$1]:$2',
		/:\w{1,4}:\w{1,4}:\w{1,4}:/,
	],
	// Padded to three digits, as mainframes and printers do. In a URL the zeros mean octal.
	[
		/\d(?<![\w.]\d)\d{0,2}(?:\.\d{1,3}){3}(?!\w|\.\w)(?<=\b0\d\d[\d.]*)(?<!:\/\/(?:[^\s/]{1,99}@)?[\d.]+)/g,
		withoutPadding,
		/\.0\d\d|\.(?<=\b0\d\d\.)/,
	],
];
