import type { z } from 'zod';

import type { FailureKind } from '../base/failure';

export interface Refusal {
	kind: FailureKind;
	advice: string;
}

/** `ok` and `empty` are results. The others are failures, and say what to do. */
export type Meaning = 'ok' | 'empty' | Refusal;

/** A field of the credential. */
export interface Address {
	field: string;
	label: string;
	default: string;
	description?: string;
}

/** All that the client needs to know to speak to one service. */
export interface Service {
	name: string;
	address: Address;
	/** Where its API lies under the address. Without one, the address is a public file and gets no key. */
	api?: { path: string; encoding: 'json' | 'form' };
	/** Where its bulk files lie under the address. The key and a file's name follow. */
	exportPath?: string;
	statuses: Record<string, Meaning>;
	/** For statuses that come in families, after `statuses`. */
	statusPatterns?: Array<[RegExp, Meaning]>;
	/** What to say about a refusal that no table explains. */
	advice?: string;
	/** Where the statuses are undocumented: an answer of this shape is a result under any other. */
	successShape?: z.ZodTypeAny;
	/** Its own names, and what a gateway with neutral names calls them. */
	neutralNames?: Record<string, string>;
}

export function refusal(advice: string): Refusal {
	return { kind: 'refused', advice };
}

/** For a request or an answer that seems to have been changed on its way. */
export const MISDIRECTED = refusal(
	'Check the addresses in the credential, and any proxy on the way.',
);
