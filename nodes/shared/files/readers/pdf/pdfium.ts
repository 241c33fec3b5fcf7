/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- PDFium is a dependency, and loads on first use */
import type * as Pdfium from '@embedpdf/pdfium';

import { sha256 } from '../../../base/digest';
import { QR_CODE_MARKS } from '../../../indicators/extract/drawings';
import { wasmOf } from '../../wasm';
import type { Pixels } from '../qrCodes';

type Engine = Pdfium.WrappedPdfiumModule;

const [PASSWORD_ERROR, SECURITY_ERROR] = [4, 5];
const WITHOUT_SECURITY = 3;
const WITH_ANNOTATIONS = 1;
const WHITE = 0xffffffff;
/** A4 at 144 dpi, which shows a QR code of one centimetre. */
const PAGE_PIXELS = 2_000_000;
const MAX_PAGE_PIXELS = 12_000_000;

/** An engine that has thrown may be corrupt, so only one whose PDF was closed is used again. */
let idleEngine: Engine | undefined;

async function load(): Promise<Engine> {
	const { init } = require('@embedpdf/pdfium') as typeof Pdfium;
	const engine = await init({ wasmBinary: wasmOf('@embedpdf/pdfium/pdfium.wasm') });
	engine.PDFiumExt_Init();
	return engine;
}

/** A PDF as a viewer shows it, by Chrome's own engine. */
export class PdfView {
	private constructor(
		private readonly engine: Engine,
		private readonly bytes: number,
		private readonly handle: number,
	) {}

	static async open(
		content: Buffer,
		passwords: string[],
	): Promise<PdfView | 'encrypted' | 'damaged'> {
		let engine = idleEngine;
		idleEngine = undefined;
		engine ??= await load();
		const bytes = engine.pdfium.wasmExports.malloc(content.length);
		engine.pdfium.HEAPU8.set(content, bytes);
		let error = PASSWORD_ERROR;
		for (const password of ['', ...passwords]) {
			const handle = engine.FPDF_LoadMemDocument(bytes, content.length, password);
			if (handle) return new PdfView(engine, bytes, handle);
			if ((error = engine.FPDF_GetLastError()) !== PASSWORD_ERROR) break;
		}
		engine.pdfium.wasmExports.free(bytes);
		idleEngine = engine;
		return error === PASSWORD_ERROR || error === SECURITY_ERROR ? 'encrypted' : 'damaged';
	}

	close(): void {
		this.engine.FPDF_CloseDocument(this.handle);
		this.engine.pdfium.wasmExports.free(this.bytes);
		idleEngine = this.engine;
	}

	/** The same PDF without encryption, and with every object out of its object stream. */
	plainCopy(): Buffer {
		const { engine } = this;
		const writer = engine.PDFiumExt_OpenFileWriter();
		engine.FPDF_SaveAsCopy(this.handle, writer, WITHOUT_SECURITY);
		const size = engine.PDFiumExt_GetFileWriterSize(writer);
		const copy = this.filledBy(size, (into) =>
			engine.PDFiumExt_GetFileWriterData(writer, into, size),
		);
		engine.PDFiumExt_CloseFileWriter(writer);
		return copy;
	}

	/** The handle of each page, which holds until the next. That of a lost page is 0. */
	*pages(indexes?: number[]): Generator<[index: number, page: number]> {
		for (const index of indexes ?? Array(this.engine.FPDF_GetPageCount(this.handle)).keys()) {
			const page = this.engine.FPDF_LoadPage(this.handle, index);
			yield [index, page];
			this.engine.FPDF_ClosePage(page);
		}
	}

	textOf(page: number): string {
		const { engine } = this;
		const text = engine.FPDFText_LoadPage(page);
		const length = Math.max(0, engine.FPDFText_CountChars(text));
		const units = this.filledBy(2 * length + 2, (into) =>
			engine.FPDFText_GetText(text, 0, length, into),
		);
		engine.FPDFText_ClosePage(text);
		// PDFium joins a word that is broken at a hyphen, and marks the place.
		return units.toString('utf16le', 0, 2 * length).replace(/\uFFFE/g, '-');
	}

	/** For each picture on a page, and for its shapes if they are many, a key that tells it from others. */
	*graphicsOn(page: number): Generator<string> {
		const { engine } = this;
		const objects = Array.from({ length: engine.FPDFPage_CountObjects(page) }, (_, index) =>
			engine.FPDFPage_GetObject(page, index),
		);
		let segments = 0;
		// The objects in a form join the list while it is gone through.
		for (const object of objects) {
			for (let index = 0; index < engine.FPDFFormObj_CountObjects(object); index++)
				objects.push(engine.FPDFFormObj_GetObject(object, index));
			segments += Math.max(0, engine.FPDFPath_CountSegments(object));
			const size = engine.FPDFImageObj_GetImageDataRaw(object, 0, 0);
			if (size > 0)
				yield sha256(
					this.filledBy(size, (into) => engine.FPDFImageObj_GetImageDataRaw(object, into, size)),
				);
		}
		if (segments >= 2 * QR_CODE_MARKS) yield `${segments} segments`;
	}

	render(page: number): Pixels {
		const { engine } = this;
		const points = [engine.FPDF_GetPageWidthF(page), engine.FPDF_GetPageHeightF(page)];
		const area = points[0] * points[1];
		const scale = Math.sqrt(Math.min(Math.max(4 * area, PAGE_PIXELS), MAX_PAGE_PIXELS) / area);
		const [width, height] = points.map((length) => Math.ceil(length * scale));
		const bitmap = engine.FPDFBitmap_Create(width, height, 0);
		engine.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
		engine.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS);
		const start = engine.FPDFBitmap_GetBuffer(bitmap);
		const data = engine.pdfium.HEAPU8.slice(start, start + 4 * width * height);
		engine.FPDFBitmap_Destroy(bitmap);
		return { width, height, data };
	}

	/** Lends the engine memory to write to, and gives a copy of it. */
	private filledBy(size: number, write: (address: number) => unknown): Buffer {
		const { pdfium } = this.engine;
		const address = pdfium.wasmExports.malloc(size);
		pdfium.HEAPU8.fill(0, address, address + size);
		write(address);
		const bytes = Buffer.from(pdfium.HEAPU8.subarray(address, address + size));
		pdfium.wasmExports.free(address);
		return bytes;
	}
}
