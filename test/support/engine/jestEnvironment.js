// Jest loads every module anew for each test file, and n8n-core consists of nearly 2,000. With this
// environment Node loads n8n's packages, once for each worker. Our own modules stay fresh.
const { TestEnvironment } = require('jest-environment-node');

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

		global.requireInWorker = (name) => {
			// A test file has a copy of the variables, and n8n reads the worker's.
			for (const [variable, value] of Object.entries(global.process.env))
				if (variable.startsWith('N8N_')) process.env[variable] = value;
			return require(name);
		};
	}
};
