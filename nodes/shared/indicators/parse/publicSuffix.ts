// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- the Public Suffix List is a dependency
import type * as Tldts from 'tldts';

import { memoized } from '../../base/memoized';

/** Loaded on first use, since building its tables would slow n8n's start. */
// eslint-disable-next-line @typescript-eslint/no-require-imports, @n8n/community-nodes/no-restricted-imports -- the Public Suffix List is a dependency, and its callers cannot wait
const tldts = memoized<void, typeof Tldts>(() => require('tldts') as typeof Tldts);

/** The names are canonical already. Private suffixes count: `a.github.io` is not GitHub's. */
const OPTIONS = { allowPrivateDomains: true, extractHostname: false, validateHostname: false };
const ICANN_ONLY = { ...OPTIONS, allowPrivateDomains: false };

/** `a.b.example` gives `b.example`. An address or a public suffix has none. */
export function registrableDomain(host: string): string | undefined {
	return tldts().getDomain(host, OPTIONS) ?? undefined;
}

export function isPublicSuffix(host: string): boolean {
	return tldts().getPublicSuffix(host, OPTIONS) === host;
}

/** Asks for a name under `co`, since the list has no rule for `za` itself. */
export function isTopLevelDomain(ending: string): boolean {
	return tldts().parse(`a.co.${ending}`, ICANN_ONLY).isIcann === true;
}
