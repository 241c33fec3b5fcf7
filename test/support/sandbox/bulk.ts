import { DAY, hashOf, iocRecord, stamp } from './records';

const VALUES = [
	(at: number) => `host-${at}.example`,
	(at: number) => `cdn.site-${at}.example`,
	(at: number) => `198.51.100.${at % 250}:${1 + Math.floor(at / 250)}`,
	(at: number) => `https://site-${at}.example/gate/${at.toString(36)}.php`,
	(at: number) => hashOf('sha256', `${at}`),
];

/** Oldest first, spread over so many days, in a mix of types, families and tags like the real feed's. */
export function manyIocs(count: number, days: number) {
	const now = Date.now();
	return Array.from({ length: count }, (_, at) => {
		const seen = now - ((count - at) / count) * days * DAY;
		return iocRecord(1_900_000 + at, VALUES[at % VALUES.length](at), {
			malware: `win.family_${at % 300}`,
			malware_printable: `Family ${at % 300}`,
			first_seen: stamp(seen),
			last_seen: at % 2 ? stamp((seen + now) / 2) : null,
			reference: at % 4 ? null : `https://sandbox.example/report/${hashOf('sha256', `${at}`)}/`,
			tags: ['c2', `Family${at % 300}`, `AS${at % 2000}`],
			// Brings a record of the API to its real size, about 900 bytes.
			threat_type_desc: 'x'.repeat(350),
		});
	});
}
