import type { IDataObject } from 'n8n-workflow';

import type { Engine } from './engine/engine';
import { ACCESS_TOKEN, type MicrosoftSandbox } from './sandbox/microsoft';

const headers = { Authorization: `Bearer ${ACCESS_TOKEN}` };

/** An item for each page of the tenant's indicators, as an HTTP Request node with paging gives them. */
export async function pagesOf(microsoft: MicrosoftSandbox) {
	const pages: Array<{ json: IDataObject }> = [];
	for (let url: unknown = microsoft.urlOf('defenderList'); url;) {
		const json = (await (await fetch(String(url), { headers })).json()) as IDataObject;
		pages.push({ json });
		url = json['@odata.nextLink'];
	}
	return pages;
}

/** Does what a playbook does, fails if Defender refuses anything, and gives the requests. */
export async function bringInStep(engine: Engine, microsoft: MicrosoftSandbox, parameters = {}) {
	const requests = await engine.json(
		'abuseCh.blocklist.getChanges',
		{ format: 'defender', ...parameters },
		{ items: await pagesOf(microsoft) },
	);
	for (const { path, body } of requests) {
		const request = { method: 'POST', headers, body: JSON.stringify(body) };
		const response = await fetch(`${microsoft.origin}${path}`, request);
		const text = await response.text();
		if (!response.ok || text.includes('"isFailed":true'))
			throw new Error(`Defender answered ${response.status}: ${text.slice(0, 500)}`);
	}
	return requests;
}
