/** See jestEnvironment.js. */
declare const requireInWorker: (name: string) => unknown;

// These are the real packages, not stand-ins. `doMock` only tells Jest where to get them.
for (const name of ['n8n-core', 'n8n-workflow', '@n8n/backend-common', '@n8n/di'])
	jest.doMock(name, () => requireInWorker(name));
