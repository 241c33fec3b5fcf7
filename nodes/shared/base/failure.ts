/**
 * - `input`: the user's parameters or data are wrong; nothing was sent.
 * - `refused`: the service said no. Asking again would not help.
 * - `unreadable`: the answer says neither yes nor no.
 * - `key`: the Auth-Key was refused.
 * - `banned`: the account is blocked.
 * - `throttled`: the service turned the request away unprocessed.
 * - `transient`: a network fault or a server error; the request may have been processed.
 * - `stopped`: the run had already stopped, for another request's reason.
 * - `internal`: a bug of ours. `cause` is what was thrown.
 */
export type FailureKind =
	| 'input'
	| 'refused'
	| 'unreadable'
	| 'key'
	| 'banned'
	| 'throttled'
	| 'transient'
	| 'stopped'
	| 'internal';

export type FailureDetails = Record<string, string | number>;

/**
 * Everything that can go wrong below the node. `message` says what happened in our own words only,
 * because n8n replaces a message that contains an errno name. `description` says what to do, and
 * is the place for text from the user or the service.
 */
export class Failure extends Error {
	constructor(
		readonly kind: FailureKind,
		message: string,
		readonly description: string,
		readonly details: FailureDetails = {},
		cause?: unknown,
	) {
		super(message, { cause });
	}

	/** A copy with more said, since one failure can be shared by many items. */
	amend(details: FailureDetails, advice = ''): Failure {
		const description = `${this.description} ${advice}`.trim();
		return new Failure(
			this.kind,
			this.message,
			description,
			{ ...this.details, ...details },
			this.cause,
		);
	}
}

export function cancellation(): Failure {
	return new Failure('stopped', 'The execution was cancelled', 'Nothing more was sent.');
}

/** What n8n raises for us, such as a missing credential, is about the input. It always has a `level`. */
export function asFailure(error: unknown): Failure {
	if (error instanceof Failure) return error;
	const {
		name,
		message = '',
		description,
		level,
	} = Object(error) as Partial<Record<string, string>>;
	if (name === 'AbortError') return cancellation();
	if (level) return new Failure('input', message, description ?? '');
	return new Failure(
		'internal',
		'The abuse.ch package ran into a fault of its own',
		`${excerpt(String(error))}. Please report it to the package's maintainers.`,
		{ code: 'internal' },
		error,
	);
}

/** For `.catch`: adds what only the caller knows to whatever went wrong. */
export function rethrowWith(details: FailureDetails, advice = ''): (error: unknown) => never {
	return (error) => {
		throw asFailure(error).amend(details, advice);
	};
}

const EXCERPT_LENGTH = 200;

export function excerpt(text: string): string {
	return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
}

/** For a description: the first entries, each on a line of its own. */
export function bulletList(entries: string[], shown = 20): string {
	const more = entries.length - shown;
	const lines = [...entries.slice(0, shown), ...(more > 0 ? [`And ${more} more.`] : [])];
	return lines.map((line) => `\n- ${line}`).join('');
}

/** Any key besides these two would send an item to the success output. */
export function toErrorJson({ message, description, details }: Failure): {
	error: string;
	details: FailureDetails;
} {
	return { error: message, details: { description, ...details } };
}
