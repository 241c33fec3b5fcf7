/** A sign or word in one pair of brackets, with a space after it only if there is one before. */
const BRACKETED =
	/ ?(?:\[ ?([.:@/]|:\/\/|dot|at) ?\]|\( ?([.:@]|dot|at) ?\)|\{ ?([.:@]|dot|at) ?\})(?:(?<= [[({][^[({]{1,5}) )?/gi;
/** Only before `://`, so the letters stay as they are in a path. */
const SCHEME = /(?<![a-z\d])(?:h(?:xx|xt|tx|\*\*|__)p(s?)|(fxp))(?=:\/\/)/gi;
/** Soft hyphens, zero-width and direction marks, which come along from web pages and chats. */
const INVISIBLE = /[\u00AD\u200B-\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g;

/** Undoes defanging. A defanged dot becomes `dot`, so a caller can see where one was. */
export function refang(text: string, dot = '.'): string {
	return text
		.replace(INVISIBLE, '')
		.replace(BRACKETED, (_, square?: string, round?: string, curly?: string) => {
			const sign = (square ?? round ?? curly ?? '').toLowerCase();
			if (sign === '.' || sign === 'dot') return dot;
			return sign === 'at' ? '@' : sign;
		})
		.replace(SCHEME, (_, secure = '', ftp?: string) =>
			ftp ? 'ftp' : `http${String(secure).toLowerCase()}`,
		);
}

/** Makes a canonical indicator safe to paste: nothing in it becomes a link. */
export function defang(indicator: string): string {
	const scheme = /^([a-z]+):\/\//.exec(indicator);
	if (scheme) {
		const name = scheme[1].replace(/^http/, 'hxxp').replace(/^ftp$/, 'fxp');
		return `${name}://${indicator.slice(scheme[0].length).replaceAll('.', '[.]')}`;
	}
	if (indicator.includes('.')) return indicator.replaceAll('.', '[.]').replace('@', '[@]');
	return indicator.replaceAll(':', '[:]');
}
