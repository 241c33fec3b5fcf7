/** What the window holds at the start, by [MS-OXRTFCP]. */
const PRESET =
	'{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern ' +
	'\\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0' +
	'\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx';
const HEADER_BYTES = 16;
const WINDOW_BYTES = 4096;
/** A reference of 2 bytes gives at most 17. */
const MAX_GROWTH = 9;

/**
 * Outlook's RTF body, or nothing if it is larger than `maxBytes`. The declared sizes are not
 * trusted: it stops at the end mark or at the end of its input, and cut RTF shows as such.
 */
export function decompressRtf(packed: Buffer, maxBytes: number): Buffer | undefined {
	const method = packed.toString('latin1', 8, 12);
	if (method === 'MELA')
		return packed.length - HEADER_BYTES > maxBytes ? undefined : packed.subarray(HEADER_BYTES);
	if (method !== 'LZFu') return Buffer.alloc(0);

	const output = Buffer.alloc(PRESET.length + Math.min(maxBytes, packed.length * MAX_GROWTH));
	let written = output.write(PRESET, 'latin1');
	// Each byte of flags tells of eight items. The ninth bit marks when they are used up.
	let flags = 1;
	for (let at = HEADER_BYTES; at + 1 < packed.length; flags >>= 1) {
		if (flags === 1) flags = packed[at++] | 0x100;
		if (flags & 1) {
			const reference = (packed[at++] << 8) | packed[at++];
			const distance = (written - (reference >> 4)) & (WINDOW_BYTES - 1);
			if (distance === 0) break;
			for (let left = (reference & 0xf) + 2; left > 0; left--, written++)
				output[written] = output[written - distance];
		} else output[written++] = packed[at++];
		if (written > output.length) return undefined;
	}
	return output.subarray(PRESET.length, written);
}
