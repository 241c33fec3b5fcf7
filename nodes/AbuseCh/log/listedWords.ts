import { perObject } from '../../shared/base/memoized';
import { forEachInTurns } from '../../shared/base/turns';
import { ENCODING_GATEWAYS } from '../../shared/indicators/extract/notations';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { isAddress } from '../../shared/indicators/parse/address';
import { classify } from '../../shared/indicators/parse/classify';
import { escapeLayersOf } from './lineFilter';
import { PhraseSet } from './phraseSet';

/** A part of a value is enough to find it by, and keeps the filter sparse. */
const MAX_PHRASES = 6;
const MAX_PHRASE = /^(?:[^a-z\d]*[a-z\d]+){0,12}/i;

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
	// Such a host is never judged, and would be on a great many lines.
	if (isPrivateHost(host)) return undefined;
	// An address can be listed on its own, for a port or a URL on it.
	if (isAddress(host)) return [host.includes(':') ? host.match(LEADING_GROUPS)![0] : host];
	// A name cannot, which spares the many lines of a shared host. A log may keep the parts apart.
	const parts = resource.split(/[?&]/, MAX_PHRASES);
	return [host, ...parts.map((part) => part.match(MAX_PHRASE)![0])];
}

/** An `IocIndex`, of any records. It only ever grows. */
interface ListedKeys {
	size: number;
	keys(): Iterable<string>;
}

let lastVersion = 0;

/** The words of every listed value, which the reading processes filter a log by. */
export class ListedWords {
	/** They live as long as the first of their indexes, which is the large one. */
	private static readonly byIndex = perObject<ListedKeys, ListedWords>(() => new ListedWords());
	readonly phrases = new PhraseSet();
	/** Changes with the phrases, so that a process can tell whether it has these words already. */
	version = ++lastVersion;
	private readonly taken = new WeakMap<ListedKeys, { size: number; keyCount: Promise<number> }>();

	private constructor() {
		for (const gateway of ENCODING_GATEWAYS) this.phrases.add(gateway.split(' '));
	}

	/** They may be more than these indexes hold, which costs only a few lines' parsing. */
	static async of(indexes: ListedKeys[]): Promise<ListedWords> {
		const words = ListedWords.byIndex(indexes[0]);
		for (const index of indexes) {
			let taken = words.taken.get(index);
			if (taken?.size !== index.size) {
				taken = { size: index.size, keyCount: words.take(index, taken?.keyCount) };
				words.taken.set(index, taken);
			}
			await taken.keyCount;
		}
		return words;
	}

	/** Adds the keys after those that it has, and gives the number of all. */
	private async take(index: ListedKeys, taken: Promise<number> | undefined): Promise<number> {
		const known = (await taken) ?? 0;
		let count = 0;
		await forEachInTurns(index.keys(), (key) => {
			const phrases = count++ < known ? undefined : phrasesOf(key);
			if (phrases) this.phrases.add(phrases);
		});
		this.version = ++lastVersion;
		return count;
	}
}
