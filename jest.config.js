const { availableParallelism } = require('node:os');

// A zone with daylight saving, so that a time read as local shows up as a wrong result.
process.env.TZ = 'America/New_York';

// A proxy on loopback would carry a request further, and n8n reads the worker's own variables.
for (const name of Object.keys(process.env))
	if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name];

module.exports = {
	roots: ['<rootDir>/test', '<rootDir>/nodes', '<rootDir>/credentials'],
	testMatch: ['**/*.test.ts'],
	// `npm run test:soak` takes these.
	testPathIgnorePatterns: ['/test/soak/'],
	globalSetup: '<rootDir>/test/support/jest/globalSetup.js',
	transform: { '\\.ts$': '<rootDir>/test/support/jest/compile.js' },
	testEnvironment: '<rootDir>/test/support/jest/environment.js',
	setupFiles: ['<rootDir>/test/support/loopbackOnly.ts', '<rootDir>/test/support/jest/setup.ts'],
	testTimeout: 60_000,
	// Jest would leave one core idle, which on two cores doubles the time.
	maxWorkers: Math.min(4, availableParallelism()),
	workerIdleMemoryLimit: '1500MB',
};
