import { withoutPercentEscapes } from '../../shared/base/withoutPercentEscapes';
import { isRewritten } from '../../shared/indicators/extract/rewrittenLinks';
import { IOC_TYPES } from '../../shared/indicators/match/iocValue';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { hasKnownEnding } from '../../shared/indicators/parse/domain';
import { plainText } from '../../shared/indicators/parse/typed';
import { harmOfBlocking, type Harm } from '../../shared/policy/harm';
import { isPopular } from '../../shared/policy/popularHosts';

// Each reason continues a sentence that opens with the value.

/** Others load ThreatFox's IOCs into their firewalls, so what no blocklist may hold is not sent. */
const HARMS: Record<Harm, string> = {
	private: 'is private',
	public_suffix: 'is a public suffix, which has the sites of many owners under it',
	reverse_zone: 'is a reverse DNS zone',
	placeholder: 'is a placeholder, or the hash of the empty file',
};

/** Why a value can never be submitted as this type. A type that ThreatFox has added since takes any. */
export function faultOf(indicator: Indicator, typed: string, iocType: string): string | undefined {
	const wanted = IOC_TYPES.get(iocType) ?? indicator.type;
	const harm = harmOfBlocking(indicator);
	if (harm) return HARMS[harm];
	if (indicator.type === 'ip' && wanted === 'ip:port') return 'has no port';
	if (indicator.type !== wanted) return `is of type ${indicator.type}, not ${iocType}`;
	if (/["<>]/.test(plainText(typed))) return 'has a stray quote or angle bracket';
	if (indicator.schemeGuessed) return 'has no scheme, such as https://';
	if (indicator.type === 'domain' && plainText(typed).includes(':'))
		return 'has a port, which a domain cannot have';
	return undefined;
}

/** The ending tells an address from `logo@2x.png` and `package@1.2.3`. */
function holdsEmailAddress(text: string): boolean {
	return [...text.toLowerCase().matchAll(/\w@((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,63})/g)].some(
		([, name]) => hasKnownEnding(name),
	);
}

/** Phishing links name their recipient in plain text or in base64. */
function namesRecipient({ username, pathname, search, hash }: URL): boolean {
	const text = withoutPercentEscapes(`${username} ${pathname}${search}${hash}`);
	const decoded = (text.match(/[\w+]{8,}/g) ?? []).map((word) =>
		Buffer.from(word, 'base64').toString('latin1'),
	);
	return [text, ...decoded].some(holdsEmailAddress);
}

/** The last word of a parameter's name, as in `access_token`, `X-Amz-Signature` or `apiKey`. */
const SECRET_PARAMETER =
	/[?&#;][\w.-]*?(?:pass(?:word|wd)?|pwd|token|sig|signature|secret|credential|jwt|(?:api|access|auth|private|subscription|rl|resource)[_-]?key|session[_-]?id|sessid|tempauth|(?<=[?&#;_-])(?:key|auth|hmac|hm|sid|otp))=[^&]/i;
/** A JSON Web Token, or a sign-in's one-time code, under any name. */
const SECRET_VALUE = /\beyJ[\w-]{10,}\.[\w-]{10,}|[?&#]code=[^&]{16}/;

function holdsSecret({ password, search, hash }: URL): boolean {
	const parameters = withoutPercentEscapes(search + hash);
	return password !== '' || SECRET_PARAMETER.test(parameters) || SECRET_VALUE.test(parameters);
}

/** Why publishing a value is most likely a mistake, though it can be right. */
export function riskOf(indicator: Indicator): string | undefined {
	if (isPopular(indicator)) return 'is a popular host';
	if (indicator.type !== 'url') return undefined;
	if (isRewritten(indicator))
		return 'is a rewritten link, which can identify its recipient; submit where it leads instead';
	const url = new URL(indicator.value);
	if (holdsSecret(url)) return 'holds a password, a token or a signature';
	return namesRecipient(url) ? 'holds an e-mail address' : undefined;
}
