import type { IDataObject } from 'n8n-workflow';

import { engine, sandbox } from '../../support/engine/testBed';

test.each([
	['threatFox.ioc.getRecent', { returnAll: true }],
	['threatFox.ioc.getRecent', { output: 'stix' }],
	['threatFox.ioc.getAll', { output: 'list', listFormat: 'domains' }],
	['urlhaus.url.getAll', { returnAll: true }],
])('as an AI tool, %s with %j is short and has a caveat', async (operation, parameters) => {
	for (let at = 0; at < 900; at++) {
		sandbox.threatFox.add(`host-${at}.example`);
		sandbox.urlhaus.add(`http://host-${at}.example/a`);
	}
	const [{ answer }] = await engine.json(operation, parameters, { asTool: true });
	expect(JSON.stringify(answer).length).toBeLessThan(8000);
	expect((answer as IDataObject[])[0].caveat).toMatch(/does not mean safe.*was shortened/);
});
