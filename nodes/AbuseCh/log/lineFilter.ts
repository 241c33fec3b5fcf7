import { forEachInTurns } from '../../shared/base/turns';
import { plain } from '../../shared/indicators/extract/candidate';
import { holdsJson } from '../../shared/indicators/extract/escapes';
import { normalized } from '../../shared/indicators/extract/textNotations';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { isAddress } from '../../shared/indicators/parse/address';
import { classify } from '../../shared/indicators/parse/classify';
import { INVISIBLE } from '../../shared/indicators/parse/refang';
import { isPopularHost } from '../../shared/policy/popularHosts';
import { WordTrie } from './wordTrie';

// A listed value keeps its words, in their order, under most notations: `BAD[.]example`,
// `bad\.example` and `192.000.002.007` differ from it only in case, signs and leading zeros.
// The tables below name the notations that do more than that.

const anyOf = (rows: Record<string, string>): RegExp =>
	new RegExp(Object.values(rows).join('|'), 'i');

/** These add or hide words until the extractor's `normalized` has undone them. */
const UNDONE_BY_NORMALIZING = anyOf({
	'an escape by number': String.raw`\\[ux][\da-f]{2}|#01[125]`,
	HTML: String.raw`&(?:#|\w{1,32};)|<[a-z]`,
	'an escaped dot': String.raw`\\\.`,
	'an invisible character': INVISIBLE.source,
	'a sign in brackets or spelled out': String.raw`[[({] ?(?:[.:@/]|[ad]o?t ?[\])}])| dot `,
	'DNS labels': String.raw`\(0\)`,
	'a reverse lookup': String.raw`-addr`,
});

const NUMBER = String.raw`(?:0x[\da-f]*|\d+)`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;
const PLAIN_IPV4 = String.raw`(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})${NAME_END}`;

/** Only the parser can tell what these stand for. */
const LEFT_TO_THE_PARSER = anyOf({
	'an international name': String.raw`[^\0-\x7f](?:[\w-]{0,63}\.|(?<=[。．｡]|(?:\.|//)[\w:@-]{0,253}.))`,
	'an address as one number, in octal or in hexadecimal': String.raw`[:/\\@] ?(?=\d)(?<=[/\\]{2} ?|:/|https?:\\?|@)(?!${PLAIN_IPV4})${NUMBER}(?:\.${NUMBER}){0,3}${NAME_END}`,
	'IPv4 in the groups of IPv6': String.raw`:ffff:(?!\d+\.)`,
	'an escaped letter, digit or line break': String.raw`%(?:3\d|[46][1-9a-f]|[57][\da]|0[9ad])`,
	'a path that steps back': String.raw`[/\\]\.\.`,
	'a link or JSON in base64': 'aHR0c|eyJ',
	"a mail's encoded word": String.raw`=\?`,
});

/** The words that mark a rewritten link whose target is encoded in some other way than by `%`. */
const ENCODING_GATEWAYS = [
	['urldefense'],
	['protection.sophos.com'],
	['bing.com', '/ck/a'],
	['protect.checkpoint.com'],
	['url.avanan.click'],
	['url-protection.com'],
	['translate.goog'],
	// These name their target without a scheme, so that a number in its place is an address.
	['google', '/amp/'],
	['cdn.ampproject.org'],
	['pstmrk.it'],
];

const MAX_ESCAPE_LAYERS = 12;
/** A part of a value is enough to find it by, and keeps the trie small. */
const MAX_PHRASES = 6;
const MAX_PHRASE = /^(?:[^a-z\d]*[a-z\d]+){0,12}/i;

/** The text, and what each further round of percent-decoding makes of it. */
function escapeLayersOf(text: string): string[] {
	const layers = [text];
	// Unlike `decodeURIComponent`, it takes any bytes and a stray `%`.
	for (let layer = text; layers.length <= MAX_ESCAPE_LAYERS && layer !== (layer = unescape(layer));)
		layers.push(layer);
	return layers;
}

/** What a backslash means depends on the cell or the JSON around it, so each meaning is tried. */
function readingsOf(line: string): string[] {
	const hasBackslash = line.includes('\\');
	const readings = hasBackslash ? [line, line.replace(/\\[nrt]/g, ' ')] : [line];
	if (UNDONE_BY_NORMALIZING.test(line)) {
		readings.push(plain(normalized(line, false)));
		if (hasBackslash && !holdsJson(line)) readings.push(plain(normalized(line, true)));
	}
	return readings.length > 1 ? [...new Set(readings)] : readings;
}

/** The groups of IPv6 that are written the same wherever `::` stands, and with IPv4 at the end. */
const LEADING_GROUPS = /^(?:[1-9a-f][\da-f]*:){0,6}/;

/** The phrases that a line holds if that key of an `IocIndex` makes something in it listed. */
function phrasesOf(key: string): string[] | undefined {
	const indicator = classify(key.startsWith('//') ? `http:${key}` : key);
	if (!indicator) return undefined;
	const { type, value, host } = indicator;
	if (!host || type === 'email') return [value];
	const [resource] = escapeLayersOf(
		type === 'url' ? value.replace(/^\w+:\/\/[^/?]*\/?/, '') : '',
	).slice(-1);
	// Such a record lists nothing, and its host would be on a great many lines.
	if (isPrivateHost(host) || (!resource && isPopularHost(host))) return undefined;
	// An address can be listed on its own, for a port or a URL on it.
	if (isAddress(host)) return [host.includes(':') ? host.match(LEADING_GROUPS)![0] : host];
	// A name cannot, which spares the many lines of a shared host. A log may keep the parts apart.
	const parts = resource.split(/[?&]/, MAX_PHRASES);
	return [host, ...parts.map((part) => part.match(MAX_PHRASE)![0])];
}

/** An `IocIndex`, of any records. It only ever grows. */
interface Listed {
	size: number;
	keys(): Iterable<string>;
}

/** A filter lives as long as the first of its indexes, which is the large one. */
const filters = new WeakMap<Listed, LineFilter>();

/** Passes over the lines that cannot hold a listed value, many times faster than parsing them. */
export class LineFilter {
	private readonly trie = new WordTrie();
	private readonly taken = new WeakMap<Listed, { size: number; keyCount: Promise<number> }>();

	private constructor() {
		for (const phrases of ENCODING_GATEWAYS) this.trie.add(phrases);
	}

	/** It may know more than these indexes do, which costs only a few lines' parsing. */
	static async for(indexes: Listed[]): Promise<LineFilter> {
		const filter = filters.get(indexes[0]) ?? new LineFilter();
		filters.set(indexes[0], filter);
		for (const index of indexes) {
			let taken = filter.taken.get(index);
			if (taken?.size !== index.size) {
				taken = { size: index.size, keyCount: filter.take(index, taken?.keyCount) };
				filter.taken.set(index, taken);
			}
			await taken.keyCount;
		}
		return filter;
	}

	mayHit(line: string): boolean {
		return readingsOf(line).some((reading) => this.mayHitAs(reading));
	}

	/** Adds the keys after those that it has, and gives the number of all. */
	private async take(index: Listed, taken: Promise<number> | undefined): Promise<number> {
		const known = (await taken) ?? 0;
		let count = 0;
		await forEachInTurns(index.keys(), (key) => {
			const phrases = count++ < known ? undefined : phrasesOf(key);
			if (phrases) this.trie.add(phrases);
		});
		return count;
	}

	private mayHitAs(text: string): boolean {
		const layers = text.includes('%') ? escapeLayersOf(text) : [text];
		return (
			layers.length > MAX_ESCAPE_LAYERS ||
			layers.some((layer) => this.trie.matches(layer) || LEFT_TO_THE_PARSER.test(layer))
		);
	}
}
