import { endsIn, keyBefore } from './keys';
import { matchAt, matchesAt } from './matchAt';

// Credentials are often as long as a hash, and must not be sent to a third party.

const NAMES = [
	'auth(?:entication|orization)?|bearer|credentials?|secrets?|tokens?|jwt|cookies?|session|[cx]srf',
	'(?<!(?:file|sample|hash|ioc|object)[ ._-]?)keys?',
	'pass(?:word|wd|phrase|code)s?|pwd|ntlm(?:v[12])?|nonce|salt|signature|hmac|trace(?:parent|state)',
	'(?<![a-z])(?:pass|pw|psk|sig|sid|otp|nt|lm)',
].join('|');
/** `ntlm_hash`, `token.value`, `x-hub-signature-256`. */
const FORM = String.raw`(?:[ ._-]?(?:hash|value|hex|header|v?\d{1,3})|[_-]sha-?\d{1,3})?`;
const SECRET_KEYS = `(?:${NAMES})${FORM}`;

const isSecretKey = endsIn(SECRET_KEYS);

/** Whether the last keys on a field's path name a secret, or a collection of secrets. */
export const holdsSecret = endsIn(`${SECRET_KEYS}|(?:cookies?|credentials?|secrets)\\.[^.]+`);

/** What a secret may open with: `sha256=`, `t=1,v1=`, `Token `, `00-`, `sk_live_`. */
const PREFIX =
	/(?<=((?:t=\d{1,13},)?(?:v\d|sha\d{1,3})=|(?:basic|digest|token|api-?key) |[\w-]{1,20}[_-]))/iy;

const WITHOUT_KEY = new RegExp(
	[
		// After a scheme of authorization, or an option of a command.
		String.raw`(?<=(?:\bbearer|\bauthorization\\?["']?: ?\\?["']?[\w-]{1,20}| --?[\w-]{0,20}${SECRET_KEYS}) {1,9}["']?)`,
		// What a sign-in passes in its query.
		String.raw`(?<=[?&](?:code|state)=)`,
		// Any cookie, whatever its name.
		String.raw`(?<=cookies?\\?["']? ?[:=] ?\\?["']?(?:[^\s;"]{1,200}; ?){0,30}[\w.-]{1,60}=)`,
	].join('|'),
	'iy',
);
/** `user:500:<LM>:<NT>:::` */
const PASSWORD_DUMP = /(?:\w{32}:)?\w{32}:::/y;

function secretOpensAt(text: string, start: number, key = keyBefore(text, start)): boolean {
	return isSecretKey(key) || matchesAt(WITHOUT_KEY, text, start);
}

/** Whether what stands at `start` is a secret. A caller that knows its `key` saves the search. */
export function isSecret(text: string, start: number, key?: string): boolean {
	if (secretOpensAt(text, start, key)) return true;
	if (text[start + 32] === ':' && matchesAt(PASSWORD_DUMP, text, start)) return true;
	const prefix = matchAt(PREFIX, text, start)?.[1];
	return prefix !== undefined && secretOpensAt(text, start - prefix.length);
}
