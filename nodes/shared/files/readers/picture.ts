/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the PNG decoder is a dependency, and loads on first use */
import type * as Pngjs from 'pngjs';

import type { FilePart, FormatReader, LoadedFile } from '../reader';
import { isOnlyHashed, pictureFormatOf } from '../signatures';
import { readQrCodes, type Pixels } from './qrCodes';
import { isNamedAsCode } from './script';

/** Both dark and light squares stand out against it. */
const GRAY = 128;
const PNG_COLOR_TYPE_AT = 25;
const PNG_HAS_ALPHA = 4;
const PNG_END = Buffer.from('0000000049454e44ae426082', 'hex');
const GIF_PALETTE_AT = 13;

/** Viewers forgive a PNG that lacks its last chunk or has bytes behind it. The decoders do not. */
function closed(png: Buffer): Buffer {
	const end = png.lastIndexOf(PNG_END);
	return Buffer.concat([end < 0 ? png : png.subarray(0, end), PNG_END]);
}

function onGray(png: Buffer): Pixels {
	const { width, height, data } = (require('pngjs') as typeof Pngjs).PNG.sync.read(png, {
		checkCRC: false,
	});
	for (let at = 0; at < data.length; at += 4) {
		const opacity = data[at + 3] / 255;
		for (let color = at; opacity < 1 && color < at + 3; color++)
			data[color] = GRAY + (data[color] - GRAY) * opacity;
	}
	return { width, height, data };
}

/** ZXing ignores transparency, so black squares on transparent black would be all black to it. */
function withoutTransparency(content: Buffer): Buffer | Pixels {
	const format = pictureFormatOf(content);
	if (format === 'png') {
		const hasAlpha = content[PNG_COLOR_TYPE_AT] & PNG_HAS_ALPHA || content.includes('tRNS');
		return hasAlpha ? onGray(closed(content)) : closed(content);
	}
	// A GIF's control block names the one color of its palette that is transparent.
	const control = format === 'gif' ? content.indexOf('21f904', 0, 'hex') : -1;
	const color = GIF_PALETTE_AT + 3 * content[control + 6];
	if (control < 0 || !(content[control + 3] & 1) || color + 3 > control) return content;
	const opaque = Buffer.from(content).fill(GRAY, color, color + 3);
	opaque[control + 3] &= ~1;
	return opaque;
}

/** A browser or Windows goes by the name, and finds the code behind any first bytes. */
function* readDisguise(file: LoadedFile): Generator<FilePart> {
	if (isNamedAsCode(file)) yield { kind: 'unchecked', reason: 'unsupported' };
}

export const picture: FormatReader = {
	accepts: (content) => pictureFormatOf(content) !== undefined,
	async *read(file) {
		yield* readDisguise(file);
		yield* readQrCodes(withoutTransparency(file.content));
	},
};

export const onlyHashed: FormatReader = { accepts: isOnlyHashed, read: readDisguise };
