import type { IDataObject } from 'n8n-workflow';

import { confirmation } from '../../shared/api/answers';
import { Client } from '../../shared/api/client';
import type { Service } from '../../shared/api/service';
import { wireName } from '../../shared/api/wireNames';
import { bulletList } from '../../shared/base/failure';
import { MAX_TEXT_BYTES } from '../../shared/base/limits';
import {
	badInput,
	choiceField,
	notice,
	shownWhen,
	someText,
	textField,
} from '../../shared/fields/field';
import { INPUT_FIELD } from '../../shared/fields/fileFields';
import { checkTextSize } from '../../shared/fields/indicatorFields';
import { inputFile } from '../../shared/runtime/itemFiles';
import { defineOperation, type Context } from '../../shared/runtime/operation';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { checkRule } from './yara/check';

const AS_TEXT = { label: 'Rule Text', name: 'ruleText' };
const AS_FILE = { label: INPUT_FIELD.displayName, name: 'binaryPropertyName' };

const DEPLOYMENTS: Service = {
	...YARAIFY,
	advice: 'Check that the rule compiles with yara, and that no other rule has its name or UUID.',
};

function deployRule(client: Client, name: string, ruleText: string): Promise<IDataObject> {
	const content = Buffer.from(ruleText);
	const part = { name: 'yara_file', fileName: `${name}.yar`, contentType: 'text/plain', content };
	return client.upload(DEPLOYMENTS, [part], confirmation);
}

async function textOfFile(context: Context, field: string): Promise<string> {
	const content = await (await inputFile(context, field, MAX_TEXT_BYTES)).load();
	try {
		// A replaced byte would quietly change what the rule's strings match.
		return new TextDecoder('utf-8', { fatal: true }).decode(content);
	} catch {
		throw badInput(
			AS_FILE.label,
			AS_FILE.name,
			'names a file that is not UTF-8 text',
			'Save the rule as UTF-8.',
		);
	}
}

export const deploy = defineOperation({
	value: 'deploy',
	name: 'Deploy',
	action: 'Deploy rule',
	description: 'Hunt with one YARA rule on all new files. The same UUID and name again updates it.',
	query: 'upload (multipart)',
	caveat: null,
	fields: {
		publicNotice: notice(
			'With TLP:WHITE, yarahub_rule_sharing_tlp makes the rule public, and yarahub_rule_matching_tlp its matches.',
		),
		source: choiceField(
			{ displayName: 'Source', default: 'text', description: 'Where the rule comes from' },
			[
				{ name: 'Text', value: 'text' },
				{ name: 'Binary File', value: 'binary' },
			],
		),
		ruleText: shownWhen(
			{ source: ['text'] },
			textField(
				{
					displayName: AS_TEXT.label,
					typeOptions: { rows: 12 },
					placeholder: 'e.g. rule example { meta: … condition: … }',
					description: 'The source of one YARA rule',
					hint: 'Needs the meta keys date, yarahub_uuid, yarahub_license, yarahub_rule_matching_tlp, yarahub_rule_sharing_tlp and yarahub_reference_md5',
				},
				someText,
			),
		),
		binaryPropertyName: shownWhen(
			{ source: ['binary'] },
			textField({ ...INPUT_FIELD, description: 'The binary field that holds the rule' }, someText),
		),
	},
	async run({ ruleText, binaryPropertyName = '' }, context) {
		const { client, once } = context;
		const parameter = ruleText === undefined ? AS_FILE : AS_TEXT;
		const source = ruleText ?? (await textOfFile(context, binaryPropertyName));
		checkTextSize([source], parameter);
		const rule = checkRule(source, (key) => wireName(YARAIFY, key, client.credential.wireNames));
		if ('fault' in rule) {
			const { fault, problems } = rule;
			const description =
				problems.length > 1 ? `Correct these:${bulletList(problems)}` : problems[0];
			throw badInput(parameter.label, parameter.name, fault, description);
		}
		await once('deploy', () => deployRule(client, rule.name, rule.text));
		return [{ json: { deployed: true, rule_name: rule.name, yarahub_uuid: rule.uuid } }];
	},
});
