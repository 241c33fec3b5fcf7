import { z } from 'zod';

import { excerpt, Failure, type FailureKind } from '../failure';
import type { HttpResponse } from '../transport/exchange';
import type { AddressField } from './credential';
import { decodeAnswer } from './wireNames';

/** `ok` and `empty` are results. The others are failures, and a refusal says what to do. */
type Meaning = 'ok' | 'empty' | { kind: FailureKind; advice: string };

export interface Service {
	name: string;
	address: AddressField;
	statuses: Record<string, Meaning>;
	/** Where the statuses are undocumented: an answer of this shape is a result under any other. */
	successShape?: z.ZodTypeAny;
}

export interface Answer {
	/** The service's word for "nothing found" came. */
	empty: boolean;
	status: string | undefined;
	/** The parsed body; `undefined` when it is not JSON. */
	json: unknown;
	body: Buffer;
}

export const refusal = (advice: string): Meaning => ({ kind: 'refused', advice });

const WRONG_KEY = {
	kind: 'key',
	advice: 'Check the Auth-Key in the credential. A free one comes from https://auth.abuse.ch/.',
} as const;

const THROTTLED = {
	kind: 'throttled',
	advice: 'Wait before you run this again, and lower Max Concurrent Requests or poll less often.',
} as const;

const UNKNOWN_REFUSAL = {
	kind: 'refused',
	advice: 'Check the parameters and the addresses in the credential.',
} as const;

/** What any of the three services may say, mostly with HTTP 200. */
export const ACCOUNT_STATUSES = {
	unknown_auth_key: WRONG_KEY,
	no_api_key: WRONG_KEY,
	user_blacklisted: { kind: 'key', advice: 'The account is banned. Contact abuse.ch.' },
	ratelimited: THROTTLED,
} as const satisfies Record<string, Meaning>;

const HEADLINES: Partial<Record<FailureKind, string>> = {
	key: 'refused the Auth-Key',
	throttled: 'is limiting your requests',
	transient: 'had a server error',
};

function httpMeaning(status: number, keySent: boolean): Exclude<Meaning, string> | undefined {
	if (status === 429 || status === 402) return THROTTLED;
	if (status >= 500) return { kind: 'transient', advice: 'Try again later.' };
	if ((status === 401 || status === 403) && keySent) return WRONG_KEY;
	if (status >= 300 && status < 400) {
		const advice =
			'That is a redirect, and none is followed because it could pass the Auth-Key on. Put the final address in the credential.';
		return { kind: 'refused', advice };
	}
	return undefined;
}

const envelope = z.object({
	query_status: z.string().optional(),
	data: z.unknown(),
	msg: z.unknown(),
});

/** YARAify says `error` and gives the real status as `data`. */
function statusOf(json: unknown): { status?: string; said?: string } {
	const { query_status: status, data, msg } = envelope.safeParse(json).data ?? {};
	const said = [data, msg].find((value) => typeof value === 'string');
	return status === 'error' && said ? { status: said } : { status, said };
}

/** Only a body that opens like JSON is decoded, so a 100 MB archive never becomes a string. */
function jsonOf(body: Buffer): unknown {
	const opensLikeJson = /^\s*[{[]/.test(body.toString('utf8', 0, 64));
	return opensLikeJson ? decodeAnswer(new TextDecoder().decode(body)) : undefined;
}

/**
 * The one place where an answer is judged: gives a result or throws a `Failure`. `redact` sees the
 * service's own words before they are cut short, since it may quote the request.
 */
export function judge(
	service: Service,
	{ status: httpStatus, body }: HttpResponse,
	redact: (text: string) => string,
): Answer {
	const json = jsonOf(body);
	const { status, said } = statusOf(json);
	const statuses: Record<string, Meaning> = { ...ACCOUNT_STATUSES, ...service.statuses };
	const listed = status && Object.hasOwn(statuses, status) ? statuses[status] : undefined;
	const byHttp = httpMeaning(httpStatus, service.address !== 'rulesArchiveUrl');
	const succeeded = httpStatus >= 200 && httpStatus < 300;

	if (listed === 'empty' && (succeeded || httpStatus === 404)) {
		return { empty: true, status, json, body };
	}

	const looksSuccessful = listed === undefined && service.successShape?.safeParse(json).success;
	// Some answers have no envelope. The caller's schema decides about those.
	if (succeeded && (listed === 'ok' || status === undefined || looksSuccessful)) {
		return { empty: false, status, json, body };
	}

	const byBody = typeof listed === 'object' ? listed : undefined;
	// The body knows more about the account; the HTTP status knows whether to try again.
	const aboutAccount = byBody?.kind === 'refused' ? undefined : byBody;
	const { kind, advice } = aboutAccount ?? byHttp ?? byBody ?? UNKNOWN_REFUSAL;
	const code = status === undefined ? undefined : excerpt(redact(status));
	const words = [`HTTP ${httpStatus}`, code, said && excerpt(redact(said))].filter(Boolean);
	throw new Failure(
		kind,
		`${service.name} ${HEADLINES[kind] ?? 'refused the request'}`,
		`It answered: ${words.join(', ')}. ${advice}`,
		{ http_status: httpStatus, ...(code && { code }) },
	);
}
