// Compiles ahead, or each worker would load TypeScript, and a reading process within its deadline.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');

const { compileFile, ROOT } = require('./compile');

const NOT_FOR_JEST = /^(e2e|tools[/\\](bench|demo))|\.d\.ts$/;

module.exports = () => {
	for (const folder of ['nodes', 'credentials', 'test'])
		for (const path of readdirSync(join(ROOT, folder), { recursive: true })) {
			if (!path.endsWith('.ts') || NOT_FOR_JEST.test(path)) continue;
			try {
				compileFile(join(ROOT, folder, path));
			} catch {
				// The tests that load this file will report it, and the others can run.
			}
		}
};
