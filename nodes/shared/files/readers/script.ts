import { decodeText } from '../../base/charset';
import { MAX_DEPTH } from '../limits';
import type { FilePart, LoadedFile } from '../reader';
import { hasSignature, isText } from '../signatures';
import { base64In, ENCODED_FILE } from './encodedFiles';

const PAGE_NAME = /\.(?:[sx]?html?|hta|svg)$/i;
const SCRIPT_NAME = /\.(?:js|vbs|wsf|ps1|bat|cmd|sh|py)$/i;
/** A log or a letter has none of these, so the tokens and IDs in it are not decoded. */
const SCRIPT_CODE =
	/\b(?:atob|unescape|decodeURI\w*|eval|function|FromBase64String|b64decode|Buffer\.from) ?\(|\b(?:var|let|const) \w+ ?=|\blocation(?:\.\w+)? ?[=(] ?["'`]|\bbase64 (?:-d|--decode)/i;

const ESCAPE =
	/(?:%|\\x)([\da-f]{2})|[%\\]u([\da-f]{4})|\\u\{([\da-f]{1,4})\}|\\([0-3][0-7]{2})|\\(\/)/gi;
/** A URL whose only escapes are those of signs is read as it stands. */
const PLAIN_URL = /^(?!.*(?:\\[xu0-3]|%(?:u|2e|[3-7][1-9]|[4-7][a-f0]))).*:\/\//i;
const JOINED_STRINGS = /["'`]\s{0,80}[+&]\s{0,80}["'`]/g;
const MIN_BASE64_LENGTH = 12;

export function isNamedAsPage({ name, mimeType = '' }: LoadedFile): boolean {
	return PAGE_NAME.test(name) || /html|svg/i.test(mimeType);
}

export function isNamedAsCode({ name }: LoadedFile): boolean {
	return PAGE_NAME.test(name) || SCRIPT_NAME.test(name);
}

export function isScript(file: LoadedFile, text: string): boolean {
	return SCRIPT_NAME.test(file.name) || SCRIPT_CODE.test(text);
}

/** The bytes of a text with percent or backslash escapes. They need not be UTF-8. */
export function unescapedBytes(text: string, escape = ESCAPE): Buffer {
	const asBytes = (letters: string): string => Buffer.from(letters).toString('latin1');
	const decode = (_: string, byte?: string, ...[unit, point, octal, sign]: string[]): string => {
		if (byte) return String.fromCharCode(parseInt(byte, 16));
		if (octal) return String.fromCharCode(parseInt(octal, 8));
		return sign ?? asBytes(String.fromCharCode(parseInt(unit ?? point, 16)));
	};
	return Buffer.from(asBytes(text).replace(escape, decode), 'latin1');
}

const textOf = (bytes: Buffer): string => decodeText(bytes).replaceAll('\0', '');

function* decodedStrings(source: string): Generator<Buffer> {
	// Any long word is valid base64, so only what decodes to a file or to clean text counts.
	for (const bytes of base64In(source, MIN_BASE64_LENGTH))
		if (hasSignature(bytes) || (isText(bytes) && !textOf(bytes).includes('\uFFFD'))) yield bytes;
	for (const [word] of source.matchAll(/[^\s"'`]+/g))
		if (word.search(ESCAPE) >= 0 && !PLAIN_URL.test(word)) yield unescapedBytes(word);
}

/** What a script's strings hold in base64 or in escapes. The script is never run. */
export function* readScriptStrings(script: string): Generator<FilePart, void, void> {
	let source = script.replace(JOINED_STRINGS, '');
	if (source !== script) yield { kind: 'text', text: source };
	for (let layer = 0; source; layer++) {
		if (layer > MAX_DEPTH) return yield { kind: 'unchecked', reason: 'too_large' };
		const words: string[] = [];
		for (const content of decodedStrings(source)) {
			if (hasSignature(content)) yield { kind: 'file', name: ENCODED_FILE, content };
			else if (isText(content)) {
				const text = textOf(content);
				if (/<\w|\S\s*\n\s*\S/.test(text)) yield { kind: 'unwrapped', content };
				else words.push(text);
			}
		}
		source = words.join(' \n');
		yield { kind: 'text', text: source };
	}
}
