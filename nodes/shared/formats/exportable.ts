import type { Indicator } from '../indicators/parse/classify';
import { parseIocValue } from '../indicators/match/iocValue';

/** What an export reads of an IOC. */
export interface FeedIoc {
	id: string;
	ioc: string;
	ioc_type: string | null;
	threat_type: string | null;
	threat_type_desc: string | null;
	malware: string | null;
	malware_printable: string | null;
	malware_alias: string[];
	malware_malpedia: string | null;
	confidence_level: number | null;
	is_compromised: boolean;
	first_seen: string | null;
	reference: string | null;
	tags: string[];
	link: string;
}

export type Skipped = { id: string; ioc: string; ioc_type: string | null; reason: string };

export interface Exportable extends FeedIoc {
	indicator: Indicator;
	/** Canonical, except that a URL stays as listed: that is how it appears in traffic. */
	value: string;
}

/** Sorts out what is malformed or unmapped, and what `refusalReason` gives a reason against. */
export function partitionIocs(
	iocs: FeedIoc[],
	refusalReason: (ioc: Exportable) => string | undefined = () => undefined,
): { usable: Exportable[]; skipped: Skipped[] } {
	const usable: Exportable[] = [];
	const skipped: Skipped[] = [];
	for (const ioc of iocs) {
		const skip = (reason: string): number =>
			skipped.push({ id: ioc.id, ioc: ioc.ioc, ioc_type: ioc.ioc_type, reason });
		const indicator = parseIocValue(ioc.ioc, ioc.ioc_type);
		if ('reason' in indicator) {
			skip(indicator.reason);
			continue;
		}
		const value = indicator.type === 'url' ? ioc.ioc.trim() : indicator.value;
		const exportable = { ...ioc, indicator, value };
		const reason = refusalReason(exportable);
		if (reason) skip(reason);
		else usable.push(exportable);
	}
	return { usable, skipped };
}

/** ThreatFox files these under `unknown`, `unknown_rat`, `unknown_stealer` and so on. */
export function familyOf({ malware, malware_printable }: FeedIoc): string | undefined {
	return !malware || /^unknown(_|$)/.test(malware) ? undefined : (malware_printable ?? malware);
}

export function labelsOf({ tags, threat_type, is_compromised }: FeedIoc): string[] {
	const labels = [threat_type, ...tags, is_compromised ? 'compromised' : null];
	return [...new Set(labels.filter((label) => label !== null))];
}

/** For formats with no field for it: what the export lacks, as Markdown. Empty when nothing. */
export function omissionsReport(skipped: Skipped[], truncated: boolean): string {
	const cut =
		'- The list is truncated: ThreatFox returned its maximum, and there may be more IOCs.';
	const lines = skipped.map(
		({ id, ioc, reason }) => `- IOC ${id} was skipped. ${reason}: \`\` ${ioc} \`\``,
	);
	return (truncated ? [cut, ...lines] : lines).join('\n');
}
