/* eslint-disable @n8n/community-nodes/no-restricted-imports -- YARA-X is a dependency, and only the reading process loads this file */
import { readFileSync } from 'node:fs';

import { Compiler, initSync, type Rules, type Scanner } from '@virustotal/yara-x';
import { LRUCache } from 'lru-cache';

import { outline } from './outline';
import { replaceTokens } from './tokens';

// YARA-X's own timeout does nothing in WebAssembly, so the process's deadline is the only one.

/** Sources that are compiled together, each in a namespace of its own. */
export interface RuleSet {
	/** The hash of the sources. */
	id: string;
	sources: string[];
}

export interface MatchedRule {
	name: string;
	meta: Record<string, string>;
}

interface ScanResult {
	valid: boolean;
	matches: Array<{
		identifier: string;
		isPrivate: boolean;
		/** A text with an escape in it comes as bytes. */
		metadata: Array<{ identifier: string; value: string | number | boolean | number[] }>;
	}>;
}

const MAX_META_LENGTH = 1000;

// The package does not export its binary, and would fetch it if it were not given it.
const binary = require.resolve('@virustotal/yara-x').replace(/\.js$/, '_bg.wasm');
initSync({ module: readFileSync(binary) });

const compiled = new LRUCache<string, { rules: Rules; scanner: Scanner }>({
	max: 8,
	dispose({ rules, scanner }) {
		scanner.free();
		rules.free();
	},
});

/** The compiler's errors, as it words them. */
export function errorsIn(source: string): string[] {
	const compiler = new Compiler();
	try {
		compiler.addSource(source);
	} catch (error) {
		// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- a crash of the engine must end the process
		if ((error as Error).name !== 'Error') throw error;
	}
	const { errors } = compiler;
	compiler.free();
	return errors;
}

/** A scan throws when a matching rule's meta has a number that JavaScript cannot hold. */
function withoutMetaNumbers(source: string): string {
	const values = outline(source).rules.flatMap(({ meta }) => meta.flatMap(({ value }) => value));
	return replaceTokens(source, values, (text) => (/^\d/.test(text) ? '0' : text));
}

function scannerFor({ id, sources }: RuleSet): Scanner {
	const known = compiled.get(id);
	if (known) return known.scanner;
	const compiler = new Compiler();
	for (const [index, source] of sources.entries()) {
		// A global rule or a repeated name then concerns only its own source.
		compiler.newNamespace(String(index));
		compiler.addSource(withoutMetaNumbers(source));
	}
	const rules = compiler.build();
	compiler.free();
	const scanner = rules.scanner();
	compiled.set(id, { rules, scanner });
	return scanner;
}

/** The sources must have no errors. If it throws, the engine is not to be used again. */
export function matchesIn(content: Buffer, ruleSet: RuleSet): MatchedRule[] {
	const { valid, matches } = scannerFor(ruleSet).scan(content) as ScanResult;
	if (!valid) throw new Error('The scan failed');
	return matches
		.filter(({ isPrivate }) => !isPrivate)
		.map(({ identifier: name, metadata }) => {
			const meta = metadata.map(({ identifier, value }): [string, string] => [
				identifier,
				String(Array.isArray(value) ? Buffer.from(value) : value).slice(0, MAX_META_LENGTH),
			]);
			// Of a repeated key, the first counts.
			return { name, meta: Object.fromEntries(meta.reverse()) };
		});
}
