/** See environment.js. */
declare const requireInWorker: (name: string) => unknown;

// These run outside the test file's realm, where its promises and arrays fail `instanceof`. So
// lru-cache, for one, cannot be here.
const N8N = ['n8n-core', 'n8n-workflow', '@n8n/backend-common', '@n8n/di'];
/** Node can `require` them, and Jest cannot. */
const ES_MODULES = ['p-map', 'p-queue', 'uuid'];
const SLOW_TO_LOAD = [
	'@zip.js/zip.js',
	'@zone-eu/mailsplit',
	'busboy',
	'fast-check',
	'iconv-lite',
	'libmime',
	'libmime/lib/charset',
	'tldts',
	'zod',
];

// These are the real packages, not stand-ins. `doMock` only tells Jest where to get them.
for (const name of [...N8N, ...ES_MODULES, ...SLOW_TO_LOAD])
	jest.doMock(name, () => requireInWorker(name));
