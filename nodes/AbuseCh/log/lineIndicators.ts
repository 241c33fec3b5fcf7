import { Occurrences, type Extraction } from '../../shared/indicators/extract/occurrences';
import { pairsIn } from '../../shared/indicators/extract/pairs';
import { scanText } from '../../shared/indicators/extract/text';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { urlWithSpacedPath } from '../../shared/indicators/parse/fieldNotations';
import { wholeIndicator } from '../../shared/indicators/parse/typedList';
import type { Row } from './columns';

/** The separators that a URL may hold too. Any other ends it anyway. */
const SEPARATORS = [';', ',', '|', '^'];
/** A quoted value, or else all that a URL could take from its first slash on. */
const QUOTED_OR_LINK = /"[^"]*"|(?::\/|[.\]][\w:-]{1,69})\/[^\s"]*/g;

async function inText(text: string): Promise<Indicator[]> {
	const found: Indicator[] = [];
	await scanText(text, (indicator) => found.push(indicator) > 0);
	return found;
}

const isUrl = (indicator?: Indicator): indicator is Indicator => indicator?.type === 'url';

async function inRow(row: Row): Promise<Indicator[]> {
	const names = row.map(([name]) => name);
	// Under a repeated name, nothing tells which port goes with which address.
	const pairs = pairsIn(row.filter(([name]) => names.indexOf(name) === names.lastIndexOf(name)));
	const paired = pairs.flatMap(({ hostKeys }) => hostKeys);
	const cells = row.filter(([name]) => !paired.includes(name)).map(([, cell]) => cell);
	// A cell holds its URL whole, with any space or sign in it.
	const urls = cells
		.filter((cell) => cell.includes('://'))
		.map((cell) => wholeIndicator(cell) ?? urlWithSpacedPath(cell));
	return [
		...pairs.map((pair) => pair.indicator),
		...urls.filter(isUrl),
		...(await inText(cells.join('\n'))),
	];
}

/** Without a header, a sign in a URL may open the next cell. This gives the line as cut by each. */
function cutsOf(line: string): string[] {
	const opensWithLink = /^[^\s/]*\//.test(line);
	return SEPARATORS.filter((sign) => opensWithLink || line.indexOf(sign) < line.lastIndexOf(sign))
		.map((sign) =>
			line.replace(QUOTED_OR_LINK, (text) =>
				text[0] === '"' ? text : text.replaceAll(sign, '\t'),
			),
		)
		.filter((cut) => cut !== line);
}

/** What Look Up would find in a line, and what its cells add. */
export async function indicatorsIn(line: string, row: Row | undefined): Promise<Extraction> {
	const found = row
		? // What passed for a header may be none, so a link is also read across the cells.
			[...(await inRow(row)), ...(await inText(line)).filter(isUrl)]
		: (await Promise.all([...cutsOf(line), line].map(inText))).flat();
	const occurrences = new Occurrences(Infinity);
	for (const indicator of found) occurrences.add(indicator);
	return occurrences.toExtraction();
}
