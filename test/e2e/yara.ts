import assert from 'node:assert/strict';
import { test } from 'node:test';

import { attachment, mail, multipart, textPart } from '../shared/indicators/mails';
import { zipOf } from '../support/fixtures/documents';
import { chain, ours, webhook } from '../support/host/workflows';
import { ruleSource, uuidOf } from '../support/sandbox/records';
import { formOf, type Stage } from './stage';

export function yara(stage: Stage) {
	test('a public rule matches a file in a zip in a mail, and nothing is uploaded', async () => {
		const { api, sandbox } = stage;
		await api.activate(
			chain(
				'Local scan',
				webhook('local-scan'),
				ours('Scan', 'yaraify.file.scanLocal', { binaryPropertyName: '*' }),
			),
		);
		const zip = zipOf({ 'invoice.js': 'paper-kite-marker' });
		const reported = mail(multipart([textPart('Overdue'), attachment('invoice.zip', zip)]));
		const before = sandbox.requests.length;

		const response = await api.post(
			'/webhook/local-scan',
			formOf({ upload: [reported, 'reported.eml'] }),
		);
		const { matches, complete } = (await response.json()) as {
			matches: Array<Record<string, string>>;
			complete: boolean;
		};
		const match = matches.find(({ rule_name }) => rule_name === 'win_paperkite');
		assert.deepEqual(
			[match?.found_in, complete],
			['reported.eml > invoice.zip > invoice.js', true],
		);
		assert.deepEqual(
			sandbox.requests.slice(before).filter(({ service }) => service !== 'rules'),
			[],
		);
	});

	test('a rule with a syntax error is refused with its line before anything is sent', async () => {
		const { api, sandbox } = stage;
		const ruleText = ruleSource('broken', uuidOf(9)).replace('condition:', 'condition: and');
		const deploy = {
			...ours('Deploy', 'yaraify.rule.deploy', { ruleText }),
			onError: 'continueRegularOutput' as const,
		};
		await api.activate(chain('Broken rule', webhook('broken-rule'), deploy));
		const before = sandbox.requests.length;

		const { error } = (await (await api.post('/webhook/broken-rule', {})).json()) as {
			error: string;
		};
		assert.equal(error, "'Rule Text' has an error on line 13");
		assert.equal(sandbox.requests.length, before);
	});
}
