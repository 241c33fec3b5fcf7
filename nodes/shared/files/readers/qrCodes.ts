/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- ZXing is a dependency, and loads on first use */
import type * as ZXing from 'zxing-wasm/reader';

import { named, type FilePart } from '../reader';
import { wasmOf } from '../wasm';
import { readTarget } from './target';

/** Four bytes a pixel, row by row. */
export interface Pixels {
	width: number;
	height: number;
	data: Uint8Array;
}

let engine: typeof ZXing | undefined;

function load(): typeof ZXing {
	const zxing = require('zxing-wasm/reader') as typeof ZXing;
	const wasmBinary = wasmOf('zxing-wasm/reader/zxing_reader.wasm');
	zxing.prepareZXingModule({ overrides: { wasmBinary } });
	return zxing;
}

/** The QR codes in a PNG, JPEG, GIF or BMP file, or in pixels. */
export async function* readQrCodes(picture: Buffer | Pixels): AsyncGenerator<FilePart> {
	// An engine that has thrown may be corrupt, so it is kept only after a success.
	const zxing = engine ?? load();
	engine = undefined;
	const results = await zxing.readBarcodes(picture, {
		formats: ['QRCode'],
		textMode: 'Plain',
	});
	engine = zxing;
	for (const { isValid, text } of results) {
		// A picture that cannot be loaded comes back as a result with an error.
		if (!isValid) yield { kind: 'unchecked', reason: 'damaged' };
		else if (/^\s*\w+:\S+\s*$/.test(text)) yield* named('QR code', readTarget(text));
		else yield { kind: 'text', name: 'QR code', text };
	}
}
