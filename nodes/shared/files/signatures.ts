// What the first bytes of a file say, where no reader of ours opens it.

/** Pictures, sound, video, fonts and programs, by their opening in Latin-1. */
/* eslint-disable no-control-regex -- signatures are made of such bytes */
const ONLY_HASHED: Record<string, RegExp> = {
	png: /^\x89PNG/,
	jpeg: /^\xFF\xD8\xFF|^\0\0\0\x0CjP {2}/,
	gif: /^GIF8[79]a/,
	bitmap: /^BM.{4}\0{4}/s,
	tiff: /^II\*\0|^MM\0\*/,
	icon: /^\0\0[\x01\x02]\0[^\0]\0/,
	metafile: /^\xD7\xCD\xC6\x9A|^[\x01\x02]\0\x09\0\0|^\x01\0\0\0.{36} EMF/s,
	photoshop: /^8BPS/,
	webpWavAvi: /^RIFF.{4}(?:WEBP|WAVE|AVI )/s,
	mp4MovHeic: /^.{4}(?:ftyp|moov|mdat)/s,
	mp3Aac: /^ID3|^\xFF[\xE2\xE3\xF0-\xFB]/,
	otherSound: /^(?:OggS|fLaC|MThd|#!AMR|FORM.{4}AIF)/s,
	otherVideo: /^(?:\x1A\x45\xDF\xA3|\x30\x26\xB2\x75|FLV\x01|\0\0\x01[\xB3\xBA])/,
	font: /^(?:wOF[F2]|OTTO|\0\x01\0\0\0)/,
	windowsProgram: /^MZ/,
	elf: /^\x7FELF/,
	machOAndJava: /^(?:[\xCE\xCF]\xFA\xED\xFE|\xFE\xED\xFA[\xCE\xCF]|\xCA\xFE\xBA\xBE)/,
	otherProgram: /^(?:dex\n|\0asm)/,
};

/** Containers that can be mostly text, so that they would pass as read. */
const UNSUPPORTED: Record<string, RegExp> = {
	rar: /^Rar!\x1A\x07/,
	sevenZip: /^7z\xBC\xAF\x27\x1C/,
	tar: /^.{257}ustar[\0 ]/s,
	ar: /^!<arch>\n/,
	cabinet: /^MSCF\0/,
	oneNote: /^\xE4\x52\x5C\x7B\x8C\xD8/,
	windowsShortcut: /^L\0\0\0\x01\x14\x02\0/,
	binHex: /^\s*\(This file must be converted with BinHex/,
	encodedScript: /^#@~\^/,
};

/** All control characters but white space, and the escape of terminals and ISO-2022. */
const CONTROL = /[\0-\x08\x0E-\x1A\x1C-\x1F]/g;
/* eslint-enable no-control-regex */

/** Random bytes have ten times this share, and a log with a few stray ones far less. */
const MAX_CONTROL_SHARE = 0.01;
const SIGNATURE_REACH = 512;

const openingOf = (content: Buffer): string => content.toString('latin1', 0, SIGNATURE_REACH);

/** A script may open with `MZ` or `GIF89a` too, but it has no control character there. */
export function isOnlyHashed(content: Buffer): boolean {
	const opening = openingOf(content);
	return (
		opening.search(CONTROL) >= 0 &&
		Object.values(ONLY_HASHED).some((signature) => signature.test(opening))
	);
}

/** Whether these bytes, a whole file or its start, are text in a charset that keeps ASCII as it is. */
export function isText(content: Buffer): boolean {
	const opening = openingOf(content);
	if (Object.values(UNSUPPORTED).some((signature) => signature.test(opening))) return false;
	const controls = content.toString('latin1').matchAll(CONTROL);
	for (let count = 1; !controls.next().done; count++)
		if (count > content.length * MAX_CONTROL_SHARE) return false;
	return true;
}

/** Windows writes its "Unicode" files so, with a byte order mark. */
export function isUtf16(content: Buffer): boolean {
	return ['fffe', 'feff'].includes(content.toString('hex', 0, 2));
}
