import type { FilePart, FormatReader } from '../../reader';
import { readQrCodes } from '../qrCodes';
import { readObjects } from './actions';
import { PdfObjects } from './objects';
import { PdfView } from './pdfium';

/** Viewers take a header that stands anywhere in this many bytes. */
const HEADER_WINDOW = 1024;
/** Drawing a page takes ten times as long as reading its text. */
const ALWAYS_DRAWN_PAGES = 5;
const END = '%%EOF';

/** A link that runs to the end of its line, and the lines that may go on with it. */
const WRAPPED_LINK = /\b(?:https?:\/\/|www\.)\S{0,2000}(?:\r?\n(?!https?:)\S{1,2000}){1,10}/gi;

/** A page breaks a long link anywhere. The next line goes on with it if it looks like a link's end. */
function* rejoinedLinks(text: string): Generator<string> {
	for (const [wrapped] of text.matchAll(WRAPPED_LINK)) {
		const [start, ...lines] = wrapped.split(/\r?\n/);
		let link = start;
		for (const line of lines) {
			const isCut = /[-_=&?%]$|\.[a-z]{0,2}$/i.test(link) && !/^[A-Z][a-z]+\b/.test(line);
			if (!isCut && !/[/=&?%_]|\w\.\w|^\.\w/.test(line)) break;
			yield (link += line);
		}
	}
}

/** Past the first pages, one is drawn only if it has new graphics. All text comes first, being quick. */
async function* readPages(view: PdfView): AsyncGenerator<FilePart> {
	const graphics = new Set<string>();
	const toDraw: number[] = [];
	for (const [index, page] of view.pages()) {
		if (!page) {
			yield { kind: 'unchecked', reason: 'damaged' };
			continue;
		}
		const text = view.textOf(page);
		yield { kind: 'text', text: [text, ...rejoinedLinks(text)].join('\n') };
		const known = graphics.size;
		for (const key of view.graphicsOn(page)) graphics.add(key);
		if (index < ALWAYS_DRAWN_PAGES || graphics.size > known) toDraw.push(index);
	}
	for (const [, page] of view.pages(toDraw)) yield* readQrCodes(view.render(page));
}

export const pdf: FormatReader = {
	accepts(content) {
		const header = content.subarray(0, HEADER_WINDOW).indexOf('%PDF-');
		// A text that only speaks of PDFs has no objects.
		return header === 0 || (header > 0 && content.includes('endobj'));
	},
	async *read({ content }, context) {
		const view = await PdfView.open(content, context.passwords);
		if (typeof view === 'string') yield { kind: 'unchecked', reason: view };
		// The file as it lies also has the objects that PDFium drops and another viewer may show.
		const written = new PdfObjects(content, context);
		if (written.isAmbiguous) written.faults.add('damaged');
		if (!written.isEncrypted) yield* readObjects(written);
		if (typeof view !== 'string') {
			const isHidden = written.isEncrypted || written.hasObjectStreams;
			const shown = isHidden ? new PdfObjects(view.plainCopy(), context) : written;
			if (isHidden) yield* readObjects(shown);
			for (const reason of new Set([...written.faults, ...shown.findDamage()]))
				yield { kind: 'unchecked', reason };
			yield* readPages(view);
			view.close();
		}
		const end = content.lastIndexOf(END);
		yield { kind: 'unwrapped', content: content.subarray(0, content.indexOf('%PDF-')) };
		if (end > 0) yield { kind: 'unwrapped', content: content.subarray(end + END.length) };
	},
};
