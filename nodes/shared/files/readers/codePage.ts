import { decodeText } from '../../base/charset';

/** The Windows code pages whose charset is not known as `cp` and the number. */
const CHARSETS: Partial<Record<number, string>> = {
	1200: 'utf-16le',
	20127: 'cp1252',
	50220: 'iso-2022-jp',
	50221: 'iso-2022-jp',
	50222: 'iso-2022-jp',
	51932: 'euc-jp',
	51949: 'euc-kr',
	54936: 'gb18030',
	65001: 'utf-8',
};

export function decodeCodePage(bytes: Buffer, codePage = 1252): string {
	return decodeText(bytes, CHARSETS[codePage] ?? `cp${codePage}`);
}
