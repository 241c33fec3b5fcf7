import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// ESLint loads its configuration as an ES module, which Jest's own process cannot.
const LINT = `
const eslint = new (require('eslint').ESLint)({ ruleFilter: ({ ruleId }) => ruleId === 'no-restricted-imports',
	overrideConfig: { languageOptions: { parserOptions: { projectService: false } } } });
Promise.all(JSON.parse(process.argv[1]).map(([filePath, from]) => eslint.lintText("import '" + from + "';", { filePath })))
	.then((results) => console.log(JSON.stringify(results.map(([{ messages }]) => messages.map(({ ruleId }) => ruleId)))));`;

test('lint holds the import directions', async () => {
	const allowed = [
		['nodes/ThreatFox/ioc/a.ts', '../../shared/api/yaraify/scans'],
		['nodes/shared/api/a.ts', '../transport/session'],
		['nodes/shared/archive.ts', '@zip.js/zip.js'],
	];
	const forbidden = [
		['nodes/ThreatFox/ioc/a.ts', '../../Yaraify/binary'],
		['nodes/ThreatFox/ioc/a.ts', 'n8n-core'],
		['nodes/Yaraify/a.ts', '@zip.js/zip.js'],
		['nodes/shared/operation/a.ts', '../../ThreatFox/dropdowns'],
		['nodes/shared/api/a.ts', '../operation/field'],
		['nodes/shared/transport/a.ts', '../api/client'],
		['nodes/shared/indicators/a.ts', '../transport/session'],
		['test/support/sandbox/a.ts', '../../../nodes/shared/time'],
	];
	const { stdout } = await promisify(execFile)(process.execPath, [
		'-e',
		LINT,
		JSON.stringify([...allowed, ...forbidden]),
	]);
	expect(JSON.parse(stdout)).toEqual([
		...allowed.map(() => []),
		...forbidden.map(() => ['no-restricted-imports']),
	]);
});
