import { unexpectedAnswer, type Answer } from '../../shared/api/answers';
import { choiceField, shownWhen } from '../../shared/fields/field';
import { limitFields, listResults, outputFields } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { FALSE_POSITIVE_VIEW } from '../../shared/services/hunting/falsePositive';
import { falsePositives } from '../../shared/services/hunting/queries';
import { HUNTING } from '../../shared/services/hunting/service';

const AS_JSON = { format: ['json'] };
const FILE_NAME = 'false-positives.csv';
const { output, fields } = outputFields(FALSE_POSITIVE_VIEW);

function readCsv(answer: Answer): Buffer {
	const lines = new TextDecoder().decode(answer.body).split('\n');
	const header = lines.find((line) => line.trim() !== '' && !line.startsWith('#'));
	if (answer.json === undefined && header?.includes('entry_value')) return answer.body;
	throw unexpectedAnswer(answer, 'It is not the CSV list');
}

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many false positives',
	description: 'List what abuse.ch has removed from its platforms as wrong, newest first',
	query: 'get_fplist',
	fields: {
		format: choiceField(
			{ displayName: 'Format', default: 'json', description: 'Items, or one file' },
			[
				{ name: 'JSON', value: 'json', description: 'One item an entry' },
				{
					name: 'CSV',
					value: 'csv',
					description: 'The whole list as a file in the binary field "data"',
				},
			],
		),
		output: shownWhen(AS_JSON, output),
		fields: shownWhen(AS_JSON, fields),
		...limitFields(undefined, AS_JSON),
	},
	async run(input, { client, helpers }) {
		if (input.format === 'csv') {
			const csv = await client.read(HUNTING, { query: 'get_fplist', format: 'csv' }, readCsv);
			const data = await helpers.prepareBinaryData(csv, FILE_NAME, 'text/csv');
			return [{ json: { file_name: FILE_NAME }, binary: { data } }];
		}
		const newestFirst = (await falsePositives(client)).records.toReversed();
		return listResults(newestFirst, FALSE_POSITIVE_VIEW, input);
	},
});
