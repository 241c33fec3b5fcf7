import { switchField } from '../../fields/field';
import { simplify } from '../../base/records';
import { NOTHING, type EvidenceSource, type Hit } from '../../verdict/evidence';
import { fileHistory } from './queries/scans';
import { SCAN_VIEW, type Scan } from './records/scan';
import { YARAIFY } from './service';

/** These flag packers, adware and oddities, and match many harmless files. */
const WEAK_SIGNATURE = /^(PUA|Heuristics)\./i;

export const yaraifyEvidence: EvidenceSource<Scan, Scan> = {
	key: 'yaraify',
	name: YARAIFY.name,
	option: {
		name: 'includeYaraify',
		field: switchField({
			displayName: 'Include YARAify',
			description:
				"Whether to add each hash's scan result. This sends the hashes to YARAify, whatever Search In says.",
		}),
	},
	scope: () => 'earlier scans of hashes',

	open:
		({ client }) =>
		async ({ host, value }) => {
			const scan = host ? undefined : (await fileHistory(client, value))?.fields;
			if (!scan) return NOTHING;
			const signature = scan.clamav_matches?.find((name) => !WEAK_SIGNATURE.test(name));
			const sha256 = /^[\da-f]{64}$/.exec(scan.sha256_hash ?? '')?.[0] ?? value;
			const hit: Hit<Scan> = {
				id: value,
				record: scan,
				malware: null,
				label: signature ?? 'YARA rules or weak signatures only',
				tags: [],
				confidence: null,
				firstSeen: scan.first_seen,
				link: `https://yaraify.abuse.ch/sample/${sha256}/`,
			};
			return {
				listed: signature ? [hit] : [],
				related: !signature && scan.matched ? [hit] : [],
				details: scan,
			};
		},

	show({ details: scan }, { host }) {
		if (host) return { yaraify: null };
		return { yaraify: scan ? { found: true, ...simplify(scan, SCAN_VIEW) } : { found: false } };
	},
};
