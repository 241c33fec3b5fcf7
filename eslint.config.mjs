import js from '@eslint/js';
import { n8nCommunityNodesPlugin as n8n } from '@n8n/eslint-plugin-community-nodes';
import tseslint from 'typescript-eslint';

const SHIPPED = ['nodes/**/*.ts', 'credentials/**/*.ts'];

/** Each action node, and the folder of its service. */
const SERVICE_OF = {
	ThreatFox: 'threatFox',
	Yaraify: 'yaraify',
	AbuseChHunting: 'hunting',
	Urlhaus: 'urlhaus',
	MalwareBazaar: 'malwareBazaar',
};

/** The folders under nodes/shared, and those that each may import. */
const LAYERS = {
	services: ['lists', 'copies', 'policy', 'runtime', 'fields', 'api', 'transport', 'indicators'],
	lists: ['report', 'policy', 'runtime', 'fields', 'api', 'indicators'],
	copies: ['api', 'transport'],
	policy: ['fields', 'api', 'indicators'],
	report: ['indicators'],
	runtime: ['report', 'fields', 'api', 'transport'],
	fields: ['indicators'],
	api: ['transport'],
	transport: [],
	files: ['indicators'],
	indicators: [],
};

/** Each library, and its only importer. */
const IMPORTERS = {
	'@zip.js/zip.js': 'nodes/shared/base/archive.ts',
	'csv-parse': 'nodes/shared/indicators/extract/records/tables.ts',
	tldts: 'nodes/shared/indicators/parse/publicSuffix.ts',
	entities: 'nodes/shared/indicators/extract/escapes.ts',
	'@zone-eu/mailsplit': 'nodes/shared/base/mime.ts',
	libmime: 'nodes/shared/base/charset.ts',
	'iconv-lite': 'nodes/shared/base/charset.ts',
	htmlparser2: 'nodes/shared/files/markup.ts',
	'tar-stream': 'nodes/shared/files/archives/tar.ts',
	'7z-wasm': 'nodes/shared/files/archives/sevenZipThread.ts',
	'@embedpdf/pdfium': 'nodes/shared/files/readers/pdf/pdfium.ts',
	'zxing-wasm': 'nodes/shared/files/readers/qrCodes.ts',
	pngjs: 'nodes/shared/files/readers/picture.ts',
	omggif: 'nodes/shared/files/readers/picture.ts',
	'@virustotal/yara-x': 'nodes/Yaraify/yara/engine.ts',
	'@kenjiuno/msgreader': 'nodes/shared/files/readers/outlook/msg.ts',
};

const folders = (names, message) => ({
	regex: `^(\\.\\.?/)+(.*/)?(${names.join('|')})/`,
	message,
	caseSensitive: true,
});

const notBelow = (layer) =>
	folders(
		Object.keys(LAYERS).filter((name) => name !== layer && !LAYERS[layer]?.includes(name)),
		'Imports go one way: see LAYERS in eslint.config.mjs.',
	);

/** Any service may check its records against Hunting's false-positive list. */
const otherServices = (own) =>
	folders(
		Object.values(SERVICE_OF).filter((name) => name !== own && name !== 'hunting'),
		'A service and its node name no other service.',
	);

const forbid = (files, ...patterns) => ({
	files,
	rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** A saved Look Up of the ThreatFox node runs the abuse.ch node's. */
const MIGRATION = 'nodes/ThreatFox/migrate.ts';

const shipped = (files, ...patterns) =>
	forbid(
		files,
		{ regex: '^n8n-core', message: 'Only tests import n8n-core.' },
		{ regex: '/test/', message: 'Shipped code imports no test code.' },
		folders(
			[
				...Object.keys(SERVICE_OF),
				'AbuseChTrigger',
				...(files[0] === MIGRATION ? [] : ['AbuseCh']),
			],
			'No node imports another, and shared/ imports none.',
		),
		...Object.entries(IMPORTERS)
			.filter(([, importer]) => !files.includes(importer))
			.map(([library, importer]) => ({
				group: [library],
				message: `Only ${importer} imports it.`,
			})),
		...patterns,
	);

const PARSE_IMPORTS = [
	notBelow('indicators'),
	folders(['extract', 'match'], 'parse/ reads one value.'),
];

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
			'no-restricted-properties': [
				'error',
				{
					object: 'URL',
					property: 'canParse',
					message: 'Once it is optimised, Node 20 misreads Latin-1 letters. Use URL.parse.',
				},
			],
		},
	},
	{
		files: ['package.json', 'nodes/**/*.node.json'],
		extends: [n8n.configs.recommended],
		languageOptions: { parser: tseslint.parser, parserOptions: { extraFileExtensions: ['.json'] } },
		rules: {
			// n8n Cloud's verification allows neither. The package needs its libraries, and `prepare`
			// is what builds it when it is installed from a git URL.
			'@n8n/community-nodes/no-runtime-dependencies': 'off',
			'@n8n/community-nodes/no-forbidden-lifecycle-scripts': 'off',
			// The package has no public page to name.
			'@n8n/community-nodes/require-homepage': 'off',
		},
	},

	shipped(SHIPPED),
	shipped(['nodes/shared/base/*.ts'], notBelow()),
	...Object.keys(LAYERS)
		.filter((layer) => layer !== 'services')
		.map((layer) => shipped([`nodes/shared/${layer}/**/*.ts`], notBelow(layer))),
	shipped(['nodes/shared/indicators/parse/*.ts'], ...PARSE_IMPORTS),
	...Object.entries(SERVICE_OF).map(([node, service]) =>
		shipped(
			[`nodes/${node}/**/*.ts`, `nodes/shared/services/${service}/**/*.ts`],
			otherServices(service),
		),
	),
	shipped([MIGRATION]),
	...Object.values(IMPORTERS).map((file) => shipped([file], notBelow(file.split('/')[2]))),
	shipped([IMPORTERS.tldts], ...PARSE_IMPORTS),
	forbid(
		['test/support/sandbox/**/*.ts'],
		folders(['nodes', 'credentials'], 'The sandbox must be free to disagree with the nodes.'),
	),
);
