import { SAMPLE_PASSWORD } from '../../shared/base/archive';
import { someText, textField } from '../../shared/fields/field';
import { sampleFields } from '../../shared/fields/fileFields';
import { defineOperation, type Operation } from '../../shared/runtime/operation';
import { downloadSample } from '../../shared/runtime/sampleDownload';
import { YARAIFY } from '../../shared/services/yaraify/service';

function downloadOperation(
	query: 'get_file' | 'get_unpacked',
	labels: Pick<Operation, 'value' | 'name' | 'action' | 'description'>,
): Operation {
	return defineOperation({
		...labels,
		query,
		fields: sampleFields,
		options: {
			archivePassword: textField(
				{
					displayName: 'Archive Password',
					typeOptions: { password: true },
					default: SAMPLE_PASSWORD,
					required: false,
					description: 'The password that Extract opens the zip with',
				},
				someText,
			),
		},
		run: (input, context) =>
			downloadSample(
				YARAIFY,
				{ query, sha256_hash: input.hash },
				// Whether `get_unpacked` goes by the parent's hash or its own is unknown.
				{ ...input, password: input.options.archivePassword, anyContent: query === 'get_unpacked' },
				context,
			),
	});
}

export const download = downloadOperation('get_file', {
	value: 'download',
	name: 'Download',
	action: 'Download file',
	description: 'Fetch a shared sample as an encrypted zip',
});

export const downloadUnpacked = downloadOperation('get_unpacked', {
	value: 'downloadUnpacked',
	name: 'Download Unpacked',
	action: 'Download unpacked file',
	description: 'Fetch what YARAify unpacked from a sample, as an encrypted zip',
});
