import { simplify } from '../../../shared/base/records';
import { sha256Of } from '../../../shared/base/sample';
import { fileHistory } from '../../../shared/services/yaraify/queries/scans';
import { SCAN_VIEW, type Scan } from '../../../shared/services/yaraify/records/scan';
import { YARAIFY } from '../../../shared/services/yaraify/service';
import type { EvidenceSource, Hit } from '../evidence';

/** These flag packers, adware and oddities, and match many harmless files. */
const WEAK_SIGNATURE = /^(PUA|Heuristics)\./i;

function toHit(scan: Scan, hash: string): Hit<Scan> {
	const signature = scan.clamav_matches?.find((name) => !WEAK_SIGNATURE.test(name));
	return {
		id: hash,
		record: scan,
		values: [hash],
		isWeak: !signature,
		malware: null,
		label: signature ?? 'YARA rules or weak signatures only',
		tags: [],
		is_compromised: false,
		threat_type: 'payload',
		first_seen: scan.first_seen,
		last_seen: scan.last_seen,
		link: `https://yaraify.abuse.ch/sample/${sha256Of(scan.sha256_hash) ?? hash}/`,
	};
}

export const yaraifyEvidence: EvidenceSource<Scan, Scan> = {
	key: 'yaraify',
	name: YARAIFY.name,
	scope: () => 'earlier scans of hashes',
	canCheck: ({ host }) => !host,

	open:
		(client) =>
		async ({ value }) => {
			const scan = (await fileHistory(client, value))?.fields;
			return { exact: scan?.matched ? [toHit(scan, value)] : [], details: scan };
		},

	show({ details: scan }, { host }) {
		if (host) return { yaraify: null };
		return { yaraify: scan ? { found: true, ...simplify(scan, SCAN_VIEW) } : { found: false } };
	},
};
