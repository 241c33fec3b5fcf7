import { confirmation } from '../../shared/api/answers';
import type { Service } from '../../shared/api/service';
import { wireName } from '../../shared/api/wireNames';
import { excerpt, rethrowWith } from '../../shared/base/failure';
import { MAX_TEXT_BYTES } from '../../shared/base/limits';
import {
	badInput,
	choiceField,
	dryRunField,
	notice,
	shownWhen,
	someText,
	type Values,
	textField,
} from '../../shared/fields/field';
import { INPUT_FIELD } from '../../shared/fields/fileFields';
import { checkTextSize } from '../../shared/fields/indicatorFields';
import { inputFile } from '../../shared/runtime/itemFiles';
import { defineOperation, type Context, type Outcome } from '../../shared/runtime/operation';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { RULE_TEXT } from '../yara/check';
import { prepareDeployments, type Deployment } from './deployments';

const AS_FILE = { label: INPUT_FIELD.displayName, name: 'binaryPropertyName' };

const DEPLOYMENTS: Service = {
	...YARAIFY,
	advice: 'Check that the rule compiles with yara, and that no other rule has its name or UUID.',
};

async function textOfFile(context: Context, field: string): Promise<string> {
	const content = await (await inputFile(context, field, MAX_TEXT_BYTES)).load();
	try {
		// A replaced byte would quietly change what the rule's strings match.
		return new TextDecoder('utf-8', { fatal: true }).decode(content);
	} catch {
		const fault = 'names a file that is not UTF-8 text';
		throw badInput(AS_FILE.label, AS_FILE.name, fault, 'Save the rule as UTF-8.');
	}
}

const fields = {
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
				displayName: RULE_TEXT.label,
				typeOptions: { rows: 12 },
				placeholder: 'e.g. rule example { meta: … condition: … }',
				description: 'The source of one or more YARA rules',
				hint: 'Each needs the meta keys date, yarahub_uuid, yarahub_license, yarahub_rule_matching_tlp, yarahub_rule_sharing_tlp and yarahub_reference_md5',
			},
			someText,
		),
	),
	binaryPropertyName: shownWhen(
		{ source: ['binary'] },
		textField({ ...INPUT_FIELD, description: 'The binary field that holds the rules' }, someText),
	),
};

function deploymentsOf(input: Values<typeof fields>, context: Context): Promise<Deployment[]> {
	const { ruleText, binaryPropertyName = '' } = input;
	const { session, credential } = context.client;
	return session.share(input, async () => {
		const parameter = ruleText === undefined ? AS_FILE : RULE_TEXT;
		const source = ruleText ?? (await textOfFile(context, binaryPropertyName));
		checkTextSize([source], parameter);
		const wireKey = (key: string): string => wireName(YARAIFY, key, credential.wireNames);
		return await prepareDeployments(source, parameter, wireKey, context.cancelSignal);
	});
}

export const deploy = defineOperation({
	value: 'deploy',
	name: 'Deploy',
	action: 'Deploy rule',
	description:
		'Hunt with YARA rules on all new files. The same UUID and name again updates a rule.',
	query: 'upload (multipart)',
	caveat: null,
	fields,
	options: {
		dryRun: dryRunField('Whether to check the rules and show them instead of sending them'),
	},
	verify: async (input, context) => void (await deploymentsOf(input, context)),
	async run(input, context) {
		const { client, once, attempt } = context;
		const outcomes: Outcome[] = [];
		const deployed: string[] = [];
		for (const { name, uuid, text, warnings } of await deploymentsOf(input, context)) {
			const json = {
				rule_name: name,
				yarahub_uuid: uuid,
				...(warnings.length > 0 && { warnings }),
			};
			warnings.forEach(client.warn);
			const send = async (): Promise<Outcome> => {
				const progress =
					deployed.length > 0 ? `Already deployed: ${excerpt(deployed.join(', '))}.` : '';
				const file = { fileName: `${name}.yar`, content: Buffer.from(text) };
				const parts = [{ name: 'yara_file', contentType: 'text/plain', ...file }];
				await once(name, () => client.upload(DEPLOYMENTS, parts, confirmation)).catch(
					rethrowWith({ rule_name: name }, progress),
				);
				deployed.push(name);
				return { json: { deployed: true, ...json } };
			};
			const preview = { json: { deployed: false, dry_run: true, ...json, rule_text: text } };
			outcomes.push(input.options.dryRun ? preview : await attempt(send));
		}
		return outcomes;
	},
});
