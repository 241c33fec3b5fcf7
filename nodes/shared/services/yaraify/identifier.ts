/** Whoever holds an identifier sees its tasks, so it is shown as a password. */
export const IDENTIFIER = {
	displayName: 'Identifier',
	typeOptions: { password: true },
	description: 'A private identifier from Create Identifier, which groups your scans',
};
