import type { Credential } from '../api/credential';
import { perObject } from '../base/memoized';
import { allowlistField } from '../fields/indicatorFields';
import { Allowlist } from '../indicators/match/allowlist';

export const ownNetworksField = allowlistField(
	'Your domains (with their subdomains), addresses and CIDR ranges. No node asks for a verdict on them, submits them or blocks them.',
	'Own Domains and Networks',
);

/** Throws for an entry that cannot be read, since what it was meant to cover would leak. */
export const ownNetworksOf = perObject(({ data }: Credential): Allowlist =>
	ownNetworksField.read(data.ownNetworks ?? '', 'ownNetworks'),
);
