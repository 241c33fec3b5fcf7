import { memoized } from '../../base/memoized';

const WORD = /[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** In lower case: `customerIDString` gives `customer`, `id` and `string`. */
export function wordsOf(key: string): string[] {
	return (key.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Words that say how a value is written or when it held, and not what it is. */
const QUALIFIER = /^(?:string|str|hex|value|raw|list|before|after|old|new|v|\d+)$/;
/** Also glued to another word, as in `aid`, `uuid` and `tenantid`. */
const ID = /(?:id|identifier)s?$/;
const ENGLISH_IN_ID = /(?:valid|android|[ps]aid|void|rid|rapid|solid|quid)s?$/;
/** The keys of `vertex_ids` name its kinds. A plain `ids` is an intrusion detection system. */
const UNDER_IDS = /(?:_ids|[a-z]Ids)\.[^.]+$/;
const HASH = /hash|md5|sha[-_]?\d|checksum|digest/i;
/** What is commonly identified by a file's hash. IcedID is a malware family. */
const FILE_ID = /(?:(?<!pro)file|sample|malware|payload|ioc|hash|md|sha|iced)ids?$/;

export const namesHash = (key: string): boolean => HASH.test(key);

/** Whether a key names an ID and no hash. It may come with the keys or words before it. */
export const namesId = memoized((key: string): boolean => {
	const words = wordsOf(key).filter((word) => !QUALIFIER.test(word));
	const own = key.slice(Math.max(key.lastIndexOf('.'), key.lastIndexOf(' ')) + 1);
	const last = words.at(-1) ?? '';
	const isId =
		(ID.test(last) && !ENGLISH_IN_ID.test(last)) || wordsOf(own)[0] === 'id' || UNDER_IDS.test(key);
	return isId && !namesHash(own) && !FILE_ID.test(words.join(''));
}, 1000);
