import { rulesArchive } from '../../shared/services/yaraify/queries/rules';
import { unzip } from '../../shared/archive';
import { shownWhen, switchField } from '../../shared/fields/field';
import { defineOperation, type Result } from '../../shared/runtime/operation';
import { declaresRule } from '../../shared/services/yaraify/yara/tokens';
import { outputBinaryField } from '../../shared/runtime/itemFiles';

const FILE_NAME = 'yaraify-rules.zip';

async function rulesIn(archive: Buffer): Promise<Result[]> {
	return (await unzip(archive))
		.map(({ name, content }) => ({ file_name: name, rule_text: new TextDecoder().decode(content) }))
		.filter((file) => /\.yara?$/i.test(file.file_name) || declaresRule(file.rule_text))
		.map((json) => ({ json }));
}

export const downloadAll = defineOperation({
	value: 'downloadAll',
	name: 'Download All',
	action: 'Download all rules',
	description: 'Fetch every public rule. The archive is at most 5 minutes old.',
	query: 'GET of the rules archive',
	fields: {
		extract: switchField({
			displayName: 'Extract',
			description: 'Whether to give one item a rule instead of the zip',
		}),
		binaryPropertyName: shownWhen({ extract: [false] }, outputBinaryField),
	},
	async run({ binaryPropertyName }, { client, host }) {
		const archive = await rulesArchive(client);
		if (binaryPropertyName === undefined)
			return await client.session.share('unzipped rules', () => rulesIn(archive));
		const data = await host.helpers.prepareBinaryData(archive, FILE_NAME, 'application/zip');
		return [
			{
				json: { found: true, file_name: FILE_NAME, file_size: archive.length },
				binary: { [binaryPropertyName]: data },
			},
		];
	},
});
