/** Every pass over a chunk of this many characters is short enough to share n8n's thread. */
export const MAX_CHUNK_LENGTH = 32 * 1024;

/** Where a text may be cut, best first. A later one may part a value from its key, or stand inside a URL. */
const BOUNDARIES = [
	'\n',
	'\r',
	'</Event>',
	'},',
	'",',
	'><',
	'\t',
	', ',
	'. ',
	' ',
	',',
	';',
	'|',
	'"',
	'&',
	'/',
];

/** An HTML tag is kept whole up to this length, since a link in it may hold line breaks. */
const MAX_TAG_LENGTH = 4096;
/** A `>` in a quoted value does not close it. */
const OPEN_TAG = /^<[a-z]+\s(?:[^>]*|(?:[^>"']|"[^"]*"|'[^']*')*(?:"[^"]*|'[^']*)?)$/i;

function chunkLength(window: string): number {
	const half = window.length / 2;
	const tail = window.slice(half);
	const boundary = BOUNDARIES.find((sign) => tail.includes(sign));
	if (!boundary) return window.length;
	const end = half + tail.lastIndexOf(boundary) + boundary.length;
	const tag = window.lastIndexOf('<', end - 1);
	return end - tag < MAX_TAG_LENGTH && OPEN_TAG.test(window.slice(tag, end)) ? tag : end;
}

/** Cuts a long text where that is least likely to cut an indicator. */
export function* chunksOf(text: string): Generator<string> {
	let start = 0;
	while (text.length - start > MAX_CHUNK_LENGTH) {
		const end = start + chunkLength(text.slice(start, start + MAX_CHUNK_LENGTH));
		yield text.slice(start, end);
		start = end;
	}
	yield text.slice(start);
}
