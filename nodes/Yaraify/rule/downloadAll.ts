import { caveatKeys } from '../../shared/base/records';
import { shownWhen, switchField } from '../../shared/fields/field';
import { outputBinaryField } from '../../shared/fields/fileFields';
import type { Result } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { ruleFilesIn, rulesArchive, type RulesArchive } from '../yara/archive';

const FILE_NAME = 'yaraify-rules.zip';

async function rulesIn({ zip, caveat }: RulesArchive): Promise<Result[]> {
	return (await ruleFilesIn(zip)).map(({ name, text }) => ({
		json: { file_name: name, rule_text: text, ...caveatKeys(caveat) },
	}));
}

export const downloadAll = defineOperation({
	value: 'downloadAll',
	name: 'Download All',
	action: 'Download all rules',
	description: 'Fetch every public rule. The archive is renewed every 5 minutes.',
	query: 'GET of the rules archive',
	fields: {
		extract: switchField({
			displayName: 'Extract',
			description: 'Whether to give one item a rule instead of the zip',
		}),
		binaryPropertyName: shownWhen({ extract: [false] }, outputBinaryField),
	},
	async run({ binaryPropertyName }, { client, helpers }) {
		const archive = await rulesArchive(client);
		if (binaryPropertyName === undefined)
			return await client.session.share('unzipped rules', () => rulesIn(archive));
		const data = await helpers.prepareBinaryData(archive.zip, FILE_NAME, 'application/zip');
		return [
			{
				json: {
					found: true,
					file_name: FILE_NAME,
					file_size: archive.zip.length,
					...caveatKeys(archive.caveat),
				},
				binary: { [binaryPropertyName]: data },
			},
		];
	},
});
