import type { Indicator } from '../parse/classify';
import { canonicalName } from '../parse/domain';
import { CODE_ENDING, PROSE_ENDING } from './endings';
import {
	endsIn,
	isInObject,
	isWrittenAsKey,
	keyBefore,
	keyOfCompound,
	namesHash,
	namesId,
} from './keys';
import {
	CODE,
	KEYS,
	NAME,
	NAME_END,
	PASSWORD,
	SURROUNDINGS,
	type LookalikePatterns,
} from './lookalikeRules';
import { matchesAt } from './matchAt';
import { holdsSecret, isSecret } from './secrets';

// What only looks like an indicator. Each is told by its key or by the characters around it.

function compiled<T>(rules: LookalikePatterns, compile: (pattern: string) => T): Map<string, T> {
	return new Map(
		Object.entries(rules).map(([type, rows]) => [type, compile(Object.values(rows).join('|'))]),
	);
}

const KEY_TESTS = compiled(KEYS, endsIn);
const namesPassword = endsIn(PASSWORD);
const SURROUNDING_PATTERNS = compiled(SURROUNDINGS, (pattern) => new RegExp(pattern, 'iy'));

/** A quoted value that goes on after the name is a sentence or a command, whatever its key. */
const OPENS_SENTENCE = /(?<=["'])[\w.:-]+ /y;
const CODE_NAME = new RegExp(CODE, 'iy');
const WORD_ENDING = new RegExp(String.raw`^(?!www\.).*\.(?:${CODE_ENDING}|${PROSE_ENDING})$`);
/** A capital opens a member, as in `Process.Run`, or a sentence after a missing space. */
const CAPITALISED_ENDING = new RegExp(String.raw`${NAME}\.[A-Z][a-z]+${NAME_END}`, 'y');

const MAX_PATH_LENGTH = 260;
/** Nothing, the root, a folder or a drive. Two slashes on their own open a UNC path. */
const FOLDER_END = /^\/?$|(?:[^\s\\/:="']|^[a-z]:)[\\/]+$/;

/** Whether a value is just that name, or a path to a file of that name. A UNC host is no file. */
function isOnlyName(value: string, name: string): boolean {
	const end = value.slice(-MAX_PATH_LENGTH).trim().toLowerCase();
	const folder = end.slice(0, Math.max(end.lastIndexOf('/'), end.lastIndexOf('\\')) + 1);
	return FOLDER_END.test(folder) && canonicalName(end.slice(folder.length)) === name;
}

/** Whether the key of a field says that this indicator in its value is something else. */
export function keyRulesOut(key: string, value: string, indicator: Indicator): boolean {
	const { type, host } = indicator;
	if (!host && (holdsSecret(key) || namesId(key))) return true;
	if (type !== 'url' && namesPassword(key)) return true;
	if (!KEY_TESTS.get(type)?.(key)) return false;
	return type !== 'domain' || isOnlyName(value, indicator.value);
}

/** Whether the text from `start` to `end` is the key of an object, and not a quotation in prose. */
export function isObjectKey(text: string, start: number, end: number): boolean {
	return (
		isWrittenAsKey(text, start, end) &&
		(matchesAt(CODE_NAME, text, start) || isInObject(text, start))
	);
}

function isKeyOrWord(name: string, text: string, start: number): boolean {
	if (isObjectKey(text, start, start + name.length)) return true;
	return matchesAt(CAPITALISED_ENDING, text, start) && WORD_ENDING.test(name);
}

/** In `id=ldt:<digits>:7` the digits are part of an ID, but in `id=sha256:<digits>` a hash. */
export function isId(text: string, start: number, key = keyBefore(text, start)): boolean {
	return namesId(key) || (!namesHash(key) && namesId(keyOfCompound(text, start)));
}

/** Whether what stands at `start` is a secret, a file, an account, a key, code, a version or an ID. */
export function isLookalike(
	{ type, value, host }: Indicator,
	text: string,
	start: number,
): boolean {
	const key = keyBefore(text, start);
	if (!host && isSecret(text, start, key)) return true;
	if (!host && isId(text, start, key)) return true;
	if (type === 'domain' && isKeyOrWord(value, text, start)) return true;
	const surroundings = SURROUNDING_PATTERNS.get(type);
	if (surroundings && matchesAt(surroundings, text, start)) return true;
	if (!KEY_TESTS.get(type)?.(key)) return false;
	return type !== 'domain' || !matchesAt(OPENS_SENTENCE, text, start);
}
