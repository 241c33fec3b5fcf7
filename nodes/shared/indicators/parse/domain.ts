import { memoized } from '../../base/memoized';
import { isTopLevelDomain } from './publicSuffix';

/** Not in the root zone, but reserved or in use for names that analysts meet. */
const SPECIAL_USE = new Set([
	...['example', 'test', 'invalid', 'onion', 'i2p', 'bit'],
	...['localhost', 'local', 'internal', 'lan', 'corp', 'home', 'localdomain', 'intranet'],
]);

/** Top-level domains that are common file extensions too. */
export const FILE_EXTENSIONS = 'app cab java md mov one pl ps pub py rs sh so zip'.split(' ');

const MAX_LENGTH = 253;
/** No label opens or ends with a hyphen, and the last opens with a letter. */
const NAME = /^(?:(?!-)[a-z\d_-]{1,63}(?<!-)\.)*[a-z][a-z\d-]{1,62}(?<!-)$/;

function toAscii(name: string): string {
	if (/^[\w.-]*$/.test(name)) return name.toLowerCase();
	// `URL` would read these as the start of another part, and drop what follows.
	if (/[\s/\\?#@:%]/.test(name)) return '';
	return URL.parse(`http://${name}`)?.hostname ?? '';
}

/** Lower case, punycode, no last dot. One label is enough, and the ending need not be known. */
export function canonicalName(text: string): string | undefined {
	if (text.length > MAX_LENGTH + 1) return undefined;
	const ascii = toAscii(text);
	const name = ascii.endsWith('.') ? ascii.slice(0, -1) : ascii;
	return name.length <= MAX_LENGTH && NAME.test(name) ? name : undefined;
}

/** Also takes a subdomain that opens or ends with a hyphen: no registry sells one, but it resolves. */
export function resolvableName(text: string): string | undefined {
	const [, subdomain, parent] = /^([\w.-]{1,200})\.([^.]+\.[^.]+\.?)$/.exec(text) ?? [];
	if (!subdomain?.split('.').every((label) => /^(?=.*\w).{1,63}$/.test(label))) return undefined;
	const rest = canonicalName(parent);
	return rest && text.length <= MAX_LENGTH ? `${subdomain.toLowerCase()}.${rest}` : undefined;
}

export function endingOf(name: string): string {
	return name.slice(name.lastIndexOf('.') + 1);
}

const isKnownEnding = memoized(
	(ending: string) => SPECIAL_USE.has(ending) || isTopLevelDomain(ending),
	1000,
);

export function hasKnownEnding(name: string): boolean {
	return isKnownEnding(endingOf(name));
}

/** `a.b.example` gives `b.example` and `example`. */
export function parentsOf(name: string): string[] {
	const parents: string[] = [];
	for (let dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
		parents.push(name.slice(dot + 1));
	}
	return parents;
}

export function withoutWww(host: string): string {
	return host.replace(/^www\.(?=.*\.)/, '');
}
