/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the decoders are dependencies, and load on first use */
import type * as Omggif from 'omggif';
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
/** The chunk of an animated PNG, of which the decoders know only the first frame. */
const PNG_ANIMATION = '\0\0\0\x08acTL';
/** A frame's disposal. Those below it keep the frame, and the one above it takes it back. */
const GIF_CLEARS_FRAME = 2;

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

/** Each frame as a viewer shows it, which is drawn over what the earlier ones have left. */
function* framesOf(content: Buffer): Generator<Pixels> {
	const gif = new (require('omggif') as typeof Omggif).GifReader(content);
	const { width, height } = gif;
	let left = new Uint8Array(4 * width * height).fill(GRAY);
	for (let index = 0; index < gif.numFrames(); index++) {
		const { x, y, disposal, ...frame } = gif.frameInfo(index);
		if (x + frame.width > width || y + frame.height > height)
			throw new RangeError('A frame lies outside its GIF');
		const data = left.slice();
		gif.decodeAndBlitFrameRGBA(index, data);
		yield { width, height, data };
		if (disposal < GIF_CLEARS_FRAME) left = data;
		else if (disposal === GIF_CLEARS_FRAME) {
			for (let row = y; row < y + frame.height; row++)
				left.fill(GRAY, 4 * (row * width + x), 4 * (row * width + x + frame.width));
		}
	}
}

/** ZXing ignores transparency, so black squares on transparent black would be all black to it. */
function viewsOf(content: Buffer): Iterable<Buffer | Pixels> {
	const format = pictureFormatOf(content);
	if (format === 'gif') return framesOf(content);
	if (format !== 'png') return [content];
	const hasAlpha = content[PNG_COLOR_TYPE_AT] & PNG_HAS_ALPHA || content.includes('tRNS');
	return [hasAlpha ? onGray(closed(content)) : closed(content)];
}

/** A browser or Windows goes by the name, and finds the code behind any first bytes. */
function* readDisguise(file: LoadedFile): Generator<FilePart> {
	if (isNamedAsCode(file)) yield { kind: 'unchecked', reason: 'unsupported' };
}

export const picture: FormatReader = {
	accepts: (content) => pictureFormatOf(content) !== undefined,
	async *read(file) {
		yield* readDisguise(file);
		if (file.content.includes(PNG_ANIMATION)) yield { kind: 'unchecked', reason: 'unsupported' };
		for (const view of viewsOf(file.content)) yield* readQrCodes(view);
	},
};

export const onlyHashed: FormatReader = { accepts: isOnlyHashed, read: readDisguise };
