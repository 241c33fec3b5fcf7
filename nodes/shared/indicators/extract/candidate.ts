import { classifyObserved, hasDoubtfulEnding, type Indicator } from '../parse/classify';
import { DEFANGED_DOT } from './patterns';

export const plain = (text: string): string =>
	text.includes(DEFANGED_DOT) ? text.replaceAll(DEFANGED_DOT, '.') : text;

/** Without the dashes, dots and Markdown emphasis of the text around it. */
function withoutEdges(name: string): string {
	let [start, end] = [0, name.length];
	while (end > start && '-_.'.includes(name[end - 1])) end--;
	const opening = name.includes('_', end) ? '-_' : '-';
	while (start < end && opening.includes(name[start])) start++;
	return name.slice(start, end);
}

/** The indicator that a piece of text is, unless it is more likely a file name or a sentence. */
export function plausibleIndicator(candidate: string): Indicator | undefined {
	const indicator = classifyObserved(withoutEdges(plain(candidate)));
	const doubtful = indicator && hasDoubtfulEnding(indicator) && !candidate.includes(DEFANGED_DOT);
	return doubtful ? undefined : indicator;
}
