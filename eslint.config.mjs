import js from '@eslint/js';
import { n8nCommunityNodesPlugin as n8n } from '@n8n/eslint-plugin-community-nodes';
import tseslint from 'typescript-eslint';

const NODES = ['ThreatFox', 'Yaraify', 'AbuseChHunting', 'AbuseChTrigger'];
const SHIPPED = ['nodes/**/*.ts', 'credentials/**/*.ts'];

const ENGINE = { regex: '^n8n-core', message: 'Only tests import n8n-core.' };
const ZIP = { regex: '^@zip\\.js/', message: 'Only shared/archive.ts imports zip.js.' };
const TESTS = { regex: '/test/', message: 'Shipped code imports no test code.' };
const folders = (names, message) => ({
	regex: `^(\\.\\.?/)+(.*/)?(${names.join('|')})/`,
	message,
	caseSensitive: true,
});
const NO_NODE = folders(NODES, 'No node imports another, and shared/ imports none.');
const upwards = (...names) => folders(names, 'Imports go node -> operation -> api -> transport.');

const forbid = (files, ...patterns) => ({
	files,
	rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const shipped = (files, ...patterns) => forbid(files, ENGINE, ZIP, TESTS, NO_NODE, ...patterns);

export default tseslint.config(
	{ ignores: ['dist', 'coverage'] },
	{ files: ['**/*.{ts,js,mjs}'], extends: [js.configs.recommended] },
	{
		files: ['**/*.{js,mjs}'],
		languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
	},
	{ files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
	{ files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
	{
		files: SHIPPED,
		extends: [tseslint.configs.recommendedTypeChecked, n8n.configs.recommended],
		languageOptions: { parserOptions: { projectService: true } },
		rules: {
			'@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
		},
	},
	{
		files: ['package.json', 'nodes/**/*.node.json'],
		extends: [n8n.configs.recommended],
		languageOptions: { parser: tseslint.parser, parserOptions: { extraFileExtensions: ['.json'] } },
		rules: {
			// n8n Cloud's verification allows neither. The package needs zod and zip.js, and `prepare`
			// is what builds it when it is installed from a git URL.
			'@n8n/community-nodes/no-runtime-dependencies': 'off',
			'@n8n/community-nodes/no-forbidden-lifecycle-scripts': 'off',
			// The package has no public page to name.
			'@n8n/community-nodes/require-homepage': 'off',
		},
	},

	shipped(SHIPPED),
	shipped(['nodes/shared/api/**'], upwards('operation')),
	shipped(
		['nodes/shared/transport/**'],
		upwards('operation', 'api', 'indicators', 'formats', 'yara'),
	),
	shipped(
		['nodes/shared/{indicators,formats,yara}/**/*.ts'],
		upwards('operation', 'api', 'transport'),
	),
	shipped(['nodes/shared/*.ts'], upwards('operation', 'api', 'transport')),
	forbid(
		['nodes/shared/archive.ts'],
		ENGINE,
		TESTS,
		NO_NODE,
		upwards('operation', 'api', 'transport'),
	),
	forbid(
		['test/support/sandbox/**/*.ts'],
		folders(['nodes', 'credentials'], 'The sandbox must be free to disagree with the nodes.'),
	),
);
