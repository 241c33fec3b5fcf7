import { excerpt, Failure, type FailureKind } from '../base/failure';
import { asText, isRecord } from '../base/records';
import { isPage, type Answer } from './answers';
import { refusal, type Meaning, type Refusal, type Service } from './service';

const WRONG_KEY: Refusal = {
	kind: 'key',
	advice:
		'The Auth-Key is wrong or missing. Check it in the credential; a free one comes from https://auth.abuse.ch/.',
};

const THROTTLED: Refusal = {
	kind: 'throttled',
	advice:
		'The key has sent too many requests. Wait before you try again, and lower Max Concurrent Requests or poll less often.',
};

const NOT_THE_SERVICE = refusal(
	'That is an HTML page, so something else answered in its place, such as a proxy or a firewall. Check those, and the addresses in the credential.',
);

/** What any of the services may say, mostly with HTTP 200. */
export const ACCOUNT_STATUSES: Record<string, Refusal> = {
	unknown_auth_key: WRONG_KEY,
	no_api_key: WRONG_KEY,
	api_key_not_found: WRONG_KEY,
	user_blacklisted: { kind: 'banned', advice: 'The account is banned. Contact abuse.ch.' },
	ratelimited: THROTTLED,
};

export const HTTP_STATUSES: Record<number, Refusal> = {
	401: WRONG_KEY,
	402: THROTTLED,
	403: WRONG_KEY,
	413: refusal('What was sent is too large for the service, or for a proxy on the way.'),
	429: THROTTLED,
};

export const REDIRECT = refusal(
	'That is a redirect, and none is followed because it could pass the Auth-Key on. Put the final address in the credential.',
);

/** An unlisted status that is not worded so could as well mean that a write was carried out. */
const WORDED_AS_REFUSAL = /^(illegal|invalid|missing|unknown|no|not)_|error|fail|denied|expected/;

const HEADLINES: Partial<Record<FailureKind, string>> = {
	key: 'refused the Auth-Key',
	banned: 'refused the Auth-Key',
	throttled: 'is limiting your requests',
	transient: 'had a server error',
};

function httpMeaning(status: number, { service, body }: Answer): Refusal | undefined {
	if (status >= 500) return { kind: 'transient', advice: 'Try again later.' };
	if (status >= 300 && status < 400) return REDIRECT;
	const meaning = HTTP_STATUSES[status] as Refusal | undefined;
	if (meaning !== WRONG_KEY) return meaning;
	if (isPage(body)) return NOT_THE_SERVICE;
	return service.api ? meaning : undefined;
}

function bodyMeaning({ statuses, statusPatterns }: Service, status: string): Meaning | undefined {
	const table = [statuses, ACCOUNT_STATUSES].find((known) => Object.hasOwn(known, status));
	return table?.[status] ?? statusPatterns?.find(([pattern]) => pattern.test(status))?.[1];
}

/** A status can also be the whole body, or stand in `data` under the status `error`. */
function statusOf({ service, json, body }: Answer): { status?: string; said?: string } {
	if (!isRecord(json)) {
		const word = body.length < 64 ? body.toString().trim() : '';
		return /^\w+$/.test(word) && bodyMeaning(service, word) ? { status: word } : {};
	}
	const status = asText(json.query_status) ?? undefined;
	const said = asText(json.data) ?? asText(json.msg) ?? asText(json.message) ?? undefined;
	return status === 'error' && said && bodyMeaning(service, said)
		? { status: said }
		: { status, said };
}

/** The one place where an answer is judged: gives it with its status, or throws a `Failure`. */
export function judge(httpStatus: number, answer: Answer): Answer {
	const { service } = answer;
	const { status, said } = statusOf(answer);
	const meaning = status === undefined ? undefined : bodyMeaning(service, status);
	const succeeded = httpStatus >= 200 && httpStatus < 300;

	if (meaning === 'empty' && (succeeded || httpStatus === 404))
		return { ...answer, status, empty: true };

	const looksSuccessful = !meaning && service.successShape?.safeParse(answer.json).success;
	// Some answers have no envelope. The caller's schema decides about those.
	if (succeeded && (meaning === 'ok' || status === undefined || looksSuccessful))
		return { ...answer, status };

	const byBody = typeof meaning === 'object' ? meaning : undefined;
	// The body knows more about the account; the HTTP status knows whether to try again.
	const aboutAccount = byBody?.kind === 'refused' ? undefined : byBody;
	const unexplained: Refusal = {
		kind: succeeded && !WORDED_AS_REFUSAL.test(status ?? '') ? 'unreadable' : 'refused',
		advice:
			(status && service.advice) || 'Check the parameters and the addresses in the credential.',
	};
	const { kind, advice } = aboutAccount ?? httpMeaning(httpStatus, answer) ?? byBody ?? unexplained;
	const words = [`HTTP ${httpStatus}`, status, said].flatMap((word) => (word ? excerpt(word) : []));
	const code = status === 'error' ? (said ?? status) : status;
	throw new Failure(
		kind,
		`${service.name} ${HEADLINES[kind] ?? 'refused the request'}`,
		`It answered: ${words.join(', ')}. ${advice}`,
		{ http_status: httpStatus, ...(code && { code: excerpt(code) }) },
	);
}
