const { availableParallelism } = require('node:os');

// A zone with daylight saving, so that a time read as local shows up as a wrong result.
process.env.TZ = 'America/New_York';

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
	setupFiles: ['<rootDir>/test/support/loopbackOnly.ts'],
	testTimeout: 60_000,
	// Jest would leave one core idle, which on two cores doubles the time.
	maxWorkers: Math.min(4, availableParallelism()),
	workerIdleMemoryLimit: '1500MB',
};
