import { decodeText } from '../../base/charset';
import type { FormatReader } from '../reader';
import { readTarget } from './target';

const TARGET = /^[ \t]*(?:URL|BASEURL|IconFile|WorkingDirectory)[ \t]*=(.*)/gim;

/** A .url file. Windows also fetches its icon. */
export const shortcut: FormatReader = {
	accepts: (content) => /^\s*\[InternetShortcut\]/im.test(decodeText(content.subarray(0, 1024))),
	*read({ content, charset }) {
		const text = decodeText(content, charset);
		for (const [, target] of text.matchAll(TARGET)) yield* readTarget(target);
		yield { kind: 'text', text: text.replace(TARGET, '') };
	},
};
