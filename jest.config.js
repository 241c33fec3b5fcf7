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
	transform: {
		'\\.ts$': [
			'ts-jest',
			{ tsconfig: 'test/tsconfig.json', diagnostics: { ignoreCodes: [151002] } },
		],
		'\\.js$': [
			'ts-jest',
			{
				tsconfig: {
					allowJs: true,
					esModuleInterop: true,
					isolatedModules: true,
					module: 'commonjs',
					target: 'es2022',
				},
			},
		],
	},
	// Node can `require` these ES modules, and Jest cannot.
	transformIgnorePatterns: ['/node_modules/(?!(?:p-map|p-queue|p-timeout|uuid)/)'],
	testEnvironment: '<rootDir>/test/support/engine/jestEnvironment.js',
	setupFiles: [
		'<rootDir>/test/support/loopbackOnly.ts',
		'<rootDir>/test/support/engine/jestSetup.ts',
	],
	testTimeout: 60_000,
	// Jest would leave one core idle, which on two cores doubles the time.
	maxWorkers: Math.min(4, availableParallelism()),
	workerIdleMemoryLimit: '1500MB',
};
