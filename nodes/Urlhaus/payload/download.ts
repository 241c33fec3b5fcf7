import { notice, switchField } from '../../shared/fields/field';
import { sampleFields } from '../../shared/fields/fileFields';
import { defineOperation } from '../../shared/runtime/operation';
import { downloadSample } from '../../shared/runtime/sampleDownload';
import { URLHAUS } from '../../shared/services/urlhaus/service';

export const download = defineOperation({
	value: 'download',
	name: 'Download',
	action: 'Download payload',
	description: 'Fetch a file that a listed URL served, as a zip without a password',
	query: 'download/',
	fields: {
		...sampleFields,
		extract: switchField({
			displayName: 'Extract',
			description: 'Whether to give the file itself instead of the zip',
		}),
		malwareNotice: notice(
			"The download is live malware, and URLhaus's zips have no password. n8n stores it with the execution, where it can set off the host's antivirus.",
		),
	},
	run: (input, context) => downloadSample(URLHAUS, `download/${input.hash}/`, input, context),
});
