// Jest loads every module anew for each test file, and n8n-core consists of nearly 2,000. With this
// environment Node loads the libraries, once for each worker. Our own modules stay fresh.
const { AsyncLocalStorage } = require('node:async_hooks');
const childProcess = require('node:child_process');
const vm = require('node:vm');

const { TestEnvironment } = require('jest-environment-node');

/** No test replaces these. */
const CONSTANT_GLOBALS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, Date, Error, JSON, Map, Math,
	Number, Object, Promise, Reflect, RegExp, Set, String, Symbol, URL, Uint8Array, Uint32Array,
	Int32Array, WeakMap, parseInt, performance`;

// Jest makes a storage for each test file and never disables it. Before Node 24, each one that is
// enabled adds to the cost of every promise, so the last files would run the slowest.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
	storages.add(this);
	return run.apply(this, args);
};

// Jest compiles each module again for each test file. A script is compiled once for all realms,
// and each run of it still gives a new module.
const scripts = new Map();
const { compileFunction } = vm;
vm.compileFunction = (source, parameters, options) => {
	if (!options?.parsingContext) return compileFunction(source, parameters, options);
	const { filename, parsingContext } = options;
	if (scripts.get(filename)?.source !== source) {
		const wrapped = `(function (${parameters}) {\n${source}\n})`;
		scripts.set(filename, { source, script: new vm.Script(wrapped, { filename, lineOffset: -1 }) });
	}
	return scripts.get(filename).script.runInContext(parsingContext);
};

// The source asks for tsx when it is run as it is.
const readingProcesses = [];
const { fork } = childProcess;
childProcess.fork = (path, args, options) => {
	if (!options?.execArgv?.includes('tsx/cjs')) return fork(path, args, options);
	const hook = require.resolve('./requireHook');
	const execArgv = options.execArgv.map((flag) => (flag === 'tsx/cjs' ? hook : flag));
	const child = fork(path, args, { ...options, execArgv });
	readingProcesses.push(child);
	return child;
};

module.exports = class extends TestEnvironment {
	constructor(...args) {
		super(...args);
		const { global } = this;

		// n8n runs outside the test file's realm, and must still recognise its errors.
		Object.setPrototypeOf(global.Error.prototype, Error.prototype);
		global.Error = Error;

		// The test bed's clock must be n8n's clock too.
		global.Date = Date;
		Object.defineProperty(global, 'setTimeout', {
			get: () => globalThis.setTimeout,
			set(replacement) {
				globalThis.setTimeout = replacement;
			},
		});

		// Each use of a global goes through Jest's proxy, unless a constant of that name hides it.
		vm.runInContext(`const { ${CONSTANT_GLOBALS} } = globalThis;`, this.context);

		global.requireInWorker = (name) => {
			// A test file has a copy of the variables, and n8n reads the worker's.
			for (const [variable, value] of Object.entries(global.process.env))
				if (variable.startsWith('N8N_')) process.env[variable] = value;
			return require(name);
		};
	}

	async teardown() {
		// The next file has a pool of its own, so these would only idle.
		for (const child of readingProcesses.splice(0)) if (child.pid) child.kill('SIGKILL');
		for (const storage of storages) storage.disable();
		storages.clear();
		await super.teardown();
	}
};
