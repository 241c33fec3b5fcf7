import { defender } from './defender';
import type { Format } from './format';
import { misp } from './misp';
import { rows } from './rows';
import { sections } from './sections';
import { opencti, sentinel, stix } from './stix';
import { suricata } from './suricata';
import { TEXT_FORMATS } from './textLists';

/** Every format, under the value that workflows store. */
export const FORMATS = {
	...TEXT_FORMATS,
	suricata,
	stix,
	opencti,
	defender,
	sentinel,
	rows,
	misp,
	blocklist: sections,
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

/** For a dropdown. */
export function formatChoices<Name extends FormatName>(
	names: readonly Name[],
): Array<{ name: string; value: Name; description: string }> {
	return names.map((value) => {
		const { name, description } = FORMATS[value];
		return { name, value, description };
	});
}
