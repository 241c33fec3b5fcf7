// What the bytes of a file say about its format.

/* eslint-disable no-control-regex -- signatures are made of such bytes */
/** The pictures that are searched for QR codes, by their opening in Latin-1. */
const PICTURES = {
	png: /^\x89PNG/,
	jpeg: /^\xFF\xD8\xFF/,
	gif: /^GIF8[79]a/,
	bitmap: /^BM.{4}\0{4}/s,
};

/** Icons, metafiles, sound, video, fonts and programs. */
const ONLY_HASHED: Record<string, RegExp> = {
	icon: /^\0\0[\x01\x02]\0[^\0]\0/,
	metafile: /^VCLMTF|^\xD7\xCD\xC6\x9A|^[\x01\x02]\0\x09\0\0|^\x01\0\0\0.{36} EMF/s,
	wavAvi: /^RIFF.{4}(?:WAVE|AVI )/s,
	mp4Mov: /^.{4}(?:ftyp(?!he[iv]|m[is]f1|avi[fs])|moov|mdat)/s,
	mp3Aac: /^ID3|^\xFF[\xE2\xE3\xF0-\xFB]/,
	otherSound: /^(?:OggS|fLaC|MThd|#!AMR|FORM.{4}AIF)/s,
	otherVideo: /^(?:\x1A\x45\xDF\xA3|\x30\x26\xB2\x75|FLV\x01|\0\0\x01[\xB3\xBA])/,
	font: /^(?:wOF[F2]|OTTO|\0\x01\0\0\0)/,
	windowsProgram: /^MZ/,
	elf: /^\x7FELF/,
	machOAndJava: /^(?:[\xCE\xCF]\xFA\xED\xFE|\xFE\xED\xFA[\xCE\xCF]|\xCA\xFE\xBA\xBE)/,
	otherProgram: /^(?:dex\n|\0asm)/,
};

/** An archive of these formats is also found behind other bytes. */
const APPENDABLE_ARCHIVES = {
	zip: 'PK\x03\x04',
	gzip: '\x1F\x8B\x08',
	zstd: '\x28\xB5\x2F\xFD',
	xz: '\xFD7zXZ\0',
	bzip2: 'BZh91AY&SY',
	sevenZip: '7z\xBC\xAF\x27\x1C',
	rar: 'Rar!\x1A\x07',
};

const ARCHIVES = {
	zip: /^PK(?:\x03\x04|\x05\x06)/,
	gzip: /^\x1F\x8B\x08/,
	zstd: /^\x28\xB5\x2F\xFD|^[\x50-\x5F]\x2A\x4D\x18/,
	xz: /^\xFD7zXZ\0/,
	bzip2: /^BZh\d(?:1AY&SY|\x17rE8P)/,
	sevenZip: /^7z\xBC\xAF\x27\x1C/,
	rar: /^Rar!\x1A\x07/,
	tar: /^.{257}ustar[\0 ][0 ]/s,
	cabinet: /^MSCF\0/,
	ar: /^!<arch>\n/,
	opticalDisk: /^.{32768}[\0\x01](?:CD001|BEA01)\x01/s,
	virtualDisk: /^(?:conectix\0|vhdxfile.\0|MSWIM\0)/s,
	bootSector: /^(?:\xEB.\x90|[\0\x33\xFA]..).{507}\x55\xAA/s,
};

/** Formats that are not plain text, although they can have few control characters. */
const NOT_PLAIN_TEXT: Record<string, RegExp> = {
	pdf: /^%PDF-/,
	oneNote: /^\xE4\x52\x5C\x7B\x8C\xD8/,
	windowsShortcut: /^L\0\0\0\x01\x14\x02\0/,
	binHex: /^\s*\(This file must be converted with BinHex/,
	encodedScript: /^#@~\^/,
};

/** Documents, signed mails and programs, with signatures too long to turn up by chance. */
const OTHER_FILES =
	/^(?:%PDF-|\{\\rtf|\xD0\xCF\x11\xE0|\x78\x9F\x3E\x22|\x30.{1,5}\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07|MZ.\0|\x7FELF)/s;

/** All control characters but NUL, white space, and the escape of terminals and ISO-2022. */
const CONTROL = /[\x01-\x08\x0E-\x1A\x1C-\x1F]/g;
/** A script may open with `MZ` or `GIF89a` too, but it has none of these near its start. */
const BINARY = /[\0-\x08\x0E-\x1A]/;
/* eslint-enable no-control-regex */

export type ArchiveFormat = keyof typeof ARCHIVES;

/** So many of a file's first bytes tell its format. A disk image's signature stands at 32 KB. */
export const SIGNATURE_REACH = 64 * 1024;
export const LONGEST_SIGNATURE = APPENDABLE_ARCHIVES.bzip2.length;
/** Random bytes have ten times this share, and a log with a few stray ones far less. */
const MAX_CONTROL_SHARE = 0.01;

const openingOf = (content: Buffer): string => content.toString('latin1', 0, 512);

export function archiveFormatOf(content: Buffer): ArchiveFormat | undefined {
	const opening = content.toString('latin1', 0, SIGNATURE_REACH);
	return (Object.keys(ARCHIVES) as ArchiveFormat[]).find((name) => ARCHIVES[name].test(opening));
}

export function pictureFormatOf(content: Buffer): keyof typeof PICTURES | undefined {
	const opening = openingOf(content);
	if (!BINARY.test(opening)) return undefined;
	return (Object.keys(PICTURES) as Array<keyof typeof PICTURES>).find((name) =>
		PICTURES[name].test(opening),
	);
}

/** Whether bytes that were decoded on suspicion are a file. */
export function hasSignature(content: Buffer): boolean {
	return (
		Boolean(archiveFormatOf(content) ?? pictureFormatOf(content)) ||
		OTHER_FILES.test(openingOf(content))
	);
}

/** Where the first archive starts in a text. */
export function indexOfArchive(text: Buffer): number | undefined {
	const starts = Object.values(APPENDABLE_ARCHIVES)
		.map((signature) => text.indexOf(signature, 0, 'latin1'))
		.filter((start) => start >= 0);
	return starts.length > 0 ? Math.min(...starts) : undefined;
}

/** Where an archive starts behind other bytes. In binary ones a short signature may be chance. */
export function indexOfAppendedArchive(content: Buffer): number | undefined {
	const first = indexOfArchive(content);
	if (first === undefined || isText(content.subarray(0, first))) return first || undefined;
	const { zip, sevenZip, rar } = APPENDABLE_ARCHIVES;
	const endsAsZip = content.includes('PK\x05\x06\0\0', -SIGNATURE_REACH, 'latin1');
	return [sevenZip, rar, ...(endsAsZip ? [zip] : [])]
		.map((signature) => content.indexOf(signature, 0, 'latin1'))
		.find((start) => start > 0);
}

export function isMetafile(content: Buffer): boolean {
	return ONLY_HASHED.metafile.test(openingOf(content));
}

export function isOnlyHashed(content: Buffer): boolean {
	const opening = openingOf(content);
	return (
		BINARY.test(opening) && Object.values(ONLY_HASHED).some((signature) => signature.test(opening))
	);
}

/** This also makes UTF-16 without a byte order mark readable, as far as it is ASCII. */
export function withoutNuls(content: Buffer): Buffer {
	if (!content.includes(0)) return content;
	return Buffer.from(content.toString('latin1').replace(/\0+/g, ''), 'latin1');
}

/** Windows writes its "Unicode" files as UTF-16 with a byte order mark. */
export function utf16CharsetOf(content: Buffer): string | undefined {
	return { fffe: 'utf-16le', feff: 'utf-16be' }[content.toString('hex', 0, 2)];
}

/** Another program may have appended ASCII to a file in UTF-16, which would decode as nonsense. */
export function hasAsciiLines(utf16: Buffer): boolean {
	return /[ -~]{8}\r\n|[ -~]{32}/.test(utf16.toString('latin1'));
}

/** Whether these bytes, a whole file or its start, are text. */
export function isText(content: Buffer): boolean {
	if (utf16CharsetOf(content)) return true;
	const opening = openingOf(content);
	if (Object.values(NOT_PLAIN_TEXT).some((signature) => signature.test(opening))) return false;
	const text = withoutNuls(content).toString('latin1');
	const controls = text.matchAll(CONTROL);
	for (let count = 1; !controls.next().done; count++)
		if (count > text.length * MAX_CONTROL_SHARE) return false;
	return true;
}

/** Whether a file that opens with these bytes can be cut at any line break and read in blocks. */
export function isPlainText(head: Buffer): boolean {
	return !archiveFormatOf(head) && !utf16CharsetOf(head) && head[0] !== 0 && isText(head);
}
