import { forEachInTurns } from '../../base/turns';

// Cells, shapes and block characters can draw a QR code. Nothing here renders them, so a drawing that
// is fine enough to be one is reported as not seen.

/** The code of a short link has some 160 dark runs. */
export const QR_CODE_MARKS = 150;
/** An outline on a grid repeats a few numbers, where that of a logo has ever new ones. */
const MIN_REPEATS_ON_GRID = 10;

/** The elements of HTML and SVG, a shaded cell of Word, and a rectangle of Office or OpenDocument. */
const SQUARE =
	/<(?:t[dh]|div|span|[biu]|font|li|img|rect|circle|path|polygon|line|use)\b|<w:shd(?=[^<>]*fill="(?!auto|f{6}))|<a:prstGeom prst="rect|<draw:enhanced-geometry(?=[^<>]*type="rect)/gi;
const BLOCK = /[\u2580-\u25A0\u2B1B]|&(?:#96[0-3]\d|#x25[89].|block|[ul]hblk);/gi;
const SPACE_ENTITY = /&(?:\w+sp|zwn?j|#160|#xa0|#820\d);/gi;
const WORD = />[^<>]*[\p{L}\p{N}]/u;
const TARGET = /\b(?:src|href)=["']?[^\s"'>]{1,500}/i;
const OUTLINE = /\s(?:d|points)=["']([^"'<>]{600}[^"'<>]*)/g;

/** A long row of like elements, with no word and no new picture or link between them. */
async function hasBlankSquares(markup: string): Promise<boolean> {
	const [counts, targets] = [new Map<string, number>(), new Set<string | undefined>()];
	let [previous, count] = [0, 0];
	await forEachInTurns(markup.matchAll(SQUARE), ({ 0: element, index }) => {
		const between = markup.slice(previous, (previous = index));
		const isNewTarget = targets.size < targets.add(TARGET.exec(between)?.[0]).size;
		if (isNewTarget || WORD.test(between.replace(SPACE_ENTITY, ''))) counts.clear();
		counts.set(element, (count = (counts.get(element) ?? 0) + 1));
		return count < QR_CODE_MARKS;
	});
	return count === QR_CODE_MARKS;
}

function isOnGrid([, outline]: string[]): boolean {
	const numbers = outline.match(/\d*\.\d+|\d+/g) ?? [];
	return numbers.length >= Math.max(2 * QR_CODE_MARKS, MIN_REPEATS_ON_GRID * new Set(numbers).size);
}

/** Whether a text, a page or a document's XML draws something that could be a QR code. */
export async function hasDrawing(text: string): Promise<boolean> {
	if (text.length < QR_CODE_MARKS) return false;
	return (
		text.split(BLOCK, QR_CODE_MARKS + 1).length > QR_CODE_MARKS ||
		[...text.matchAll(OUTLINE)].some(isOnGrid) ||
		(await hasBlankSquares(text))
	);
}
