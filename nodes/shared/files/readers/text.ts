import { decodeText } from '../../base/charset';
import type { FormatReader } from '../reader';
import { hasAsciiLines, isText, utf16CharsetOf, withoutNuls } from '../signatures';
import { isNamedAsPage, isScript, readScriptStrings } from './script';
import { withoutStandards } from './target';

/** A browser shows a page whatever stands before its first tag. */
const PAGE_TAG = /<(?:html|base|form|iframe|meta|svg|a(?=\s[^<>]{0,500}href))[\s/>]/i;

/** Scripts, logs and any other text. */
export const text: FormatReader = {
	accepts: isText,
	*read(file) {
		const decoded = decodeText(file.content, file.charset);
		yield { kind: 'text', text: /^\s*<[?!\w]/.test(decoded) ? withoutStandards(decoded) : decoded };
		const isAttached = isNamedAsPage(file);
		if (isAttached || PAGE_TAG.test(decoded)) yield { kind: 'html', html: decoded, isAttached };
		if (isScript(file, decoded)) yield* readScriptStrings(decoded);
	},
};

/** Any format that is text can come in UTF-16, or have NULs in it. */
export const wideText: FormatReader = {
	accepts: (content) =>
		Boolean(utf16CharsetOf(content)) || (content.includes(0) && isText(content)),
	*read({ content, charset }) {
		const isMarked = utf16CharsetOf(content) !== undefined;
		if (isMarked && !hasAsciiLines(content))
			yield { kind: 'unwrapped', content: Buffer.from(decodeText(content)), charset: 'utf-8' };
		else
			yield {
				kind: 'unwrapped',
				content: withoutNuls(content.subarray(isMarked ? 2 : 0)),
				charset,
			};
	},
};
