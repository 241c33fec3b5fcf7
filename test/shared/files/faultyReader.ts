import { text } from '../../../nodes/shared/files/readers/text';

// Loaded into the reading process, so that a text file can make it fail as a library might.

// An engine that is not given its code downloads it. zip.js fetches its own from a `data:` URL.
const { fetch } = globalThis;
globalThis.fetch = (url) => (String(url).startsWith('data:') ? fetch(url) : process.exit(1));

const FAULTS: Record<string, () => string | Promise<never>> = {
	loop() {
		// Tells a test that watches from outside that the loop has begun.
		process.stdout.write('looping');
		for (;;);
	},
	wait: () => new Promise(() => {}),
	exit: () => process.exit(1),
	throw() {
		throw new Error('Damaged');
	},
	buffers() {
		for (const held = []; ;) held.push(Buffer.alloc(2 ** 24, 1));
	},
	heap() {
		for (const held = []; ;) held.push(new Array(2 ** 20).fill(0.5));
	},
	environment: () => JSON.stringify([process.env, process.execArgv]),
	libraries: () =>
		[...new Set(String(Object.keys(require.cache)).match(/(?<=node_modules\/)[\w@.-]+/g))].join(),
};

const { read } = text;
text.read = async function* (file, context) {
	const [, fault] = /^fault:(\w+)/.exec(String(file.content)) ?? [];
	if (!fault) return yield* read(file, context);
	// An answer leaves in pieces, as the names of parts, which are cut when they are long.
	for (const name of (await FAULTS[fault]()).split(','))
		yield { kind: 'unchecked', name, reason: 'unsupported' };
};
