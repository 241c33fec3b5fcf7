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
		['nodes/ThreatFox/ioc/a.ts', '../../shared/services/threatFox/queries'],
		['nodes/AbuseChTrigger/events/a.ts', '../../shared/services/urlhaus/queries'],
		['nodes/shared/services/urlhaus/a.ts', '../../policy/listing'],
		['nodes/ThreatFox/migrate.ts', '../AbuseCh/indicator/lookUp'],
		['nodes/shared/services/threatFox/a.ts', '../hunting/queries'],
		['nodes/shared/runtime/a.ts', '../fields/field'],
		['nodes/shared/api/a.ts', '../transport/session'],
		['nodes/shared/base/archive.ts', '@zip.js/zip.js'],
		['nodes/shared/files/markup.ts', 'htmlparser2'],
		['nodes/shared/indicators/parse/publicSuffix.ts', 'tldts'],
	];
	const forbidden = [
		['nodes/ThreatFox/ioc/a.ts', '../../Yaraify/dropdowns'],
		['nodes/ThreatFox/ioc/a.ts', '../../shared/services/urlhaus/queries'],
		['nodes/ThreatFox/ioc/a.ts', '../../AbuseCh/indicator/lookUp'],
		['nodes/ThreatFox/ioc/a.ts', 'n8n-core'],
		['nodes/Yaraify/a.ts', '@zip.js/zip.js'],
		['nodes/shared/lists/a.ts', 'tldts'],
		['nodes/shared/indicators/extract/a.ts', 'libmime/lib/charset'],
		['nodes/shared/files/markup.ts', '../runtime/operation'],
		['nodes/shared/indicators/extract/a.ts', '../../files/kinds'],
		['nodes/shared/services/urlhaus/a.ts', '../../../Urlhaus/url/list'],
		['nodes/shared/services/urlhaus/a.ts', '../threatFox/queries'],
		['nodes/shared/policy/a.ts', '../services/registry'],
		['nodes/shared/runtime/a.ts', '../services/hunting/queries'],
		['nodes/shared/fields/a.ts', '../runtime/operation'],
		['nodes/shared/api/a.ts', '../fields/field'],
		['nodes/shared/transport/a.ts', '../api/client'],
		['nodes/shared/lists/a.ts', '../transport/session'],
		['nodes/shared/indicators/parse/a.ts', '../match/hostSet'],
		['nodes/shared/base/a.ts', '../transport/session'],
		['test/support/sandbox/a.ts', '../../../nodes/shared/base/time'],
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
