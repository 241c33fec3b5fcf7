import { escapeHtml, oneLine } from '../formats/escape';
import { defangText } from '../indicators/parse/defangText';
import { formatCount } from '../base/limits';
import type { Counts } from './summary';
import type { Verdict } from './judge';
import { distinct, type Report } from './report';

const MAX_LINES = 20;
/** What one block of a Slack message holds. */
const MAX_LENGTH = 3000;
/** How long a piece of outside text may be, tried in turn until all lines fit. */
const WIDTHS = [120, 70, 45, 28, 16, 8];

interface Content {
	verdict: Verdict | 'no_indicators';
	counts: Counts;
	hits: Report[];
	/** Each source with its period. */
	asked: string[];
}

const HEADLINES: Record<Content['verdict'], string> = {
	listed: 'Listed by abuse.ch',
	related: 'Not listed, but related to something that is',
	false_positive: 'Not listed: removed by abuse.ch as a false positive',
	not_listed: 'Not listed, which does not rule out a threat',
	private: 'Not checked: all indicators are private',
	no_indicators: 'No indicators found, so nothing was checked',
};

const COUNTED: Record<keyof Counts, string> = {
	listed: 'listed',
	related: 'related',
	false_positive: 'removed as false positive',
	not_listed: 'not listed',
	private: 'private',
	failed: 'could not be checked',
};

interface Style {
	strong(text: string): string;
	/** Gets text that is defanged and on one line. */
	quote(text: string): string;
	link(url: string): string;
	join(headline: string, lines: string[], footer: string[]): string;
}

/**
 * Chat tools disagree on escapes, and some read markup even in plain text. So the signs that open a
 * mention, a tag, a link or code give way to look-alikes.
 */
const LOOK_ALIKES: Record<string, string> = { '<': '‹', '>': '›', '`': 'ˋ', '*': '∗', '~': '∼' };

function inert(text: string): string {
	return text
		.replace(/[<>`*~]/g, (sign) => LOOK_ALIKES[sign])
		.replace(/(?<!\[)@|@(?!\])/g, '[@]')
		.replaceAll('](', '] (');
}

const asLines =
	(gap: string): Style['join'] =>
	(headline, lines, footer) =>
		[headline, lines.map((line) => `- ${line}`).join('\n'), ...footer].filter(Boolean).join(gap);

const STYLES: Record<'text' | 'markdown' | 'html', Style> = {
	text: { strong: String, quote: inert, link: String, join: asLines('\n') },
	markdown: {
		strong: (text) => `**${text}**`,
		quote: (text) => `\`${inert(text)}\``,
		link: String,
		join: asLines('\n\n'),
	},
	html: {
		strong: (text) => `<strong>${text}</strong>`,
		quote: (text) => `<code>${escapeHtml(text)}</code>`,
		link: (url) => `<a href="${escapeHtml(url)}">${escapeHtml(url)}</a>`,
		join: (headline, lines, footer) =>
			`<p>${headline}</p>` +
			(lines.length > 0 ? `<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>` : '') +
			footer.map((text) => `<p>${text}</p>`).join(''),
	},
};

function lineFor({ result, hits, subject }: Report, style: Style, width: number): string {
	// Cut before it is defanged, or the cut could leave half of a `[.]` behind.
	const quote = (text: string): string => {
		const cut = text.length > width ? `${[...text.slice(0, width)].slice(0, -1).join('')}…` : text;
		return style.quote(defangText(oneLine(cut)));
	};
	const labels = distinct(hits.map(({ label }) => label)).join(', ');
	const link = hits.find((hit) => hit.link)?.link;
	return [
		quote(subject),
		subject !== result.indicator && ' (behind a rewritten link)',
		`: ${result.verdict}`,
		labels && `, ${quote(labels)}`,
		result.found_in.length > 0 && `, in ${quote(result.found_in.join(', '))}`,
		link && ` ${style.link(link)}`,
	]
		.filter(Boolean)
		.join('');
}

function render(content: Content, style: Style, width: number, lineCount: number): string {
	const { verdict, counts, hits, asked } = content;
	const tally = (Object.keys(COUNTED) as Array<keyof Counts>)
		.filter((key) => counts[key] > 0)
		.map((key) => `${formatCount(counts[key])} ${COUNTED[key]}`)
		.join(', ');
	const headline = style.strong(`${HEADLINES[verdict]}.`) + (tally && ` Indicators: ${tally}.`);
	const lines = hits.slice(0, lineCount).map((hit) => lineFor(hit, style, width));
	const more = hits.length > lineCount ? [`And ${formatCount(hits.length - lineCount)} more.`] : [];
	return style.join(headline, lines, [...more, `Sources: ${asked.join('; ')}.`]);
}

/** Shortens the outside text first, and drops lines only when that is not enough. */
function renderToFit(content: Content, style: Style): string {
	for (let attempt = 0; ; attempt++) {
		const step = Math.min(attempt, WIDTHS.length - 1);
		const message = render(content, style, WIDTHS[step], MAX_LINES - (attempt - step));
		if (message.length < MAX_LENGTH) return message;
	}
}

/** The summary as a message to post. Nothing in it from outside is clickable or markup. */
export function toMessages(content: Content): Record<keyof typeof STYLES, string> {
	return {
		text: renderToFit(content, STYLES.text),
		markdown: renderToFit(content, STYLES.markdown),
		html: render(content, STYLES.html, WIDTHS[0], MAX_LINES),
	};
}
