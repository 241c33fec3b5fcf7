// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import { parse, v5 } from 'uuid';

/** Changing this changes every exported id, and importers would then duplicate everything. */
const NAMESPACE = parse('6f1d3c0a-5b7e-4d2c-9a48-e1b0c7f35d96');

/** The same name always gives the same UUID. */
export function stableUuid(name: string): string {
	return v5(Buffer.from(name), NAMESPACE);
}
