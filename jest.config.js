// A zone with daylight saving, so that a time read as local shows up as a wrong result.
process.env.TZ = 'America/New_York';

module.exports = {
	roots: ['<rootDir>/test', '<rootDir>/nodes', '<rootDir>/credentials'],
	testMatch: ['**/*.test.ts'],
	transform: {
		'\\.ts$': [
			'ts-jest',
			{ tsconfig: 'test/tsconfig.json', diagnostics: { ignoreCodes: [151002] } },
		],
	},
	setupFiles: ['<rootDir>/test/support/loopbackOnly.ts'],
	testTimeout: 60_000,
	workerIdleMemoryLimit: '1500MB',
};
