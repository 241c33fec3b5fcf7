import type { Credential } from '../api/credential';
import { allowlistField } from '../fields/indicatorFields';
import { Allowlist } from '../indicators/match/allowlist';

export const ownNetworksField = allowlistField(
	'Your domains (with their subdomains), addresses and CIDR ranges. No node asks for a verdict on them, submits them or blocks them.',
	'Own Domains and Networks',
);

const parsed = new WeakMap<Credential, Allowlist>();

/** Throws for an entry that cannot be read, since what it was meant to cover would leak. */
export function ownNetworksOf(credential: Credential): Allowlist {
	const own =
		parsed.get(credential) ??
		ownNetworksField.read(credential.data.ownNetworks ?? '', 'ownNetworks');
	parsed.set(credential, own);
	return own;
}
