import type { Service } from '../../shared/api/service';
import { withWireNames } from '../../shared/api/wireNames';
import { digestOf } from '../../shared/base/digest';
import { rethrowWith } from '../../shared/base/failure';
import { MAX_UPLOAD_BYTES } from '../../shared/base/limits';
import {
	nameList,
	optionalTextField,
	switchField,
	textField,
	type Values,
} from '../../shared/fields/field';
import { INPUT_FIELD } from '../../shared/fields/fileFields';
import { outputFields, present, type Result } from '../../shared/fields/output';
import { binaryFieldsOf, inputFile } from '../../shared/runtime/itemFiles';
import { defineOperation, type Context } from '../../shared/runtime/operation';
import { IDENTIFIER } from '../../shared/services/yaraify/identifier';
import { fileHistory } from '../../shared/services/yaraify/queries/scans';
import { SCAN_VIEW, withFile, type Scan } from '../../shared/services/yaraify/records/scan';
import { YARAIFY } from '../../shared/services/yaraify/service';
import { acceptedTask, readAcceptedTask } from '../task/accepted';
import { outcomeOf, waitField, waitTimeout } from '../task/wait';

/** What comes when a file is skipped as known or noisy is undocumented, so any task id will do. */
const UPLOADS: Service = { ...YARAIFY, successShape: acceptedTask };

export const scannedFields = textField(
	{
		...INPUT_FIELD,
		description: 'The binary field to scan, several separated by commas, or * for all of them',
		hint: 'Use * for all attachments of a mail',
	},
	nameList.refine((names) => names.length > 0, 'must not be empty'),
);

const fields = {
	binaryPropertyName: scannedFields,
	shareFile: switchField({
		displayName: 'Share File',
		description: 'Whether anyone may download the file from YARAify',
		hint: 'Shared or not, the file is uploaded to abuse.ch',
	}),
	wait: waitField(true),
	...outputFields(SCAN_VIEW),
};

const options = {
	clamavScan: switchField({
		displayName: 'ClamAV Scan',
		default: true,
		description: 'Whether to scan with ClamAV as well',
	}),
	unpack: switchField({
		displayName: 'Unpack',
		description: 'Whether to unpack a Windows executable and scan what comes out',
	}),
	skipKnown: switchField({
		displayName: 'Skip Known',
		description:
			'Whether YARAify should not scan a file again that it knows. The file is still uploaded.',
	}),
	skipNoisy: switchField({
		displayName: 'Skip Noisy',
		description:
			'Whether YARAify should not scan a file again that it scanned 10 times in the last 24 hours',
	}),
	identifier: optionalTextField(IDENTIFIER),
	lookUpFirst: switchField({
		displayName: 'Look Up First',
		description:
			"Whether to send the file's hash first, and upload only a file that has no finished scan with these options",
	}),
	waitTimeout,
};

type ScanInput = Values<typeof fields> & { options: Values<typeof options> };

/** An earlier scan stands in for a new one only if it checked all that is asked for now. */
function answers(earlier: Scan, { options: { clamavScan, unpack } }: ScanInput): boolean {
	return (
		earlier.task_status === 'processed' &&
		(!clamavScan || earlier.clamav_matches !== null) &&
		(!unpack || earlier.unpack_ran)
	);
}

async function scanOne(field: string, input: ScanInput, context: Context): Promise<Result> {
	const { client, once } = context;
	const { fileName, stream } = await inputFile(context, field, MAX_UPLOAD_BYTES);
	const { clamavScan, unpack, skipKnown, skipNoisy, identifier, lookUpFirst } = input.options;
	const settings = {
		// Always sent: the service shares a file unless told not to.
		share_file: Number(input.shareFile),
		clamav_scan: Number(clamavScan),
		unpack: Number(unpack),
		skip_known: Number(skipKnown),
		skip_noisy: Number(skipNoisy),
		identifier,
	};
	const json = JSON.stringify(withWireNames(YARAIFY, settings, client.credential.wireNames));

	const { hash, scan } = await once(field, () =>
		client.session.withFileInMemory(async () => {
			const { hash, size } = await digestOf(await stream());
			const known = lookUpFirst ? await fileHistory(client, hash) : undefined;
			if (known && answers(known.fields, input)) return { hash, scan: known };
			const content = { size, stream };
			const parts = [
				{ name: 'json_data', contentType: 'application/json', content: Buffer.from(json) },
				{ name: 'file', fileName, contentType: 'application/octet-stream', content },
			];
			return { hash, scan: await client.upload(UPLOADS, parts, readAcceptedTask) };
		}),
	);
	const file = { file_name: fileName, sha256_hash: hash };
	return { json: present(withFile(await outcomeOf(client, scan, input), file), SCAN_VIEW, input) };
}

export const scan = defineOperation({
	value: 'scan',
	name: 'Scan',
	action: 'Scan file',
	description:
		'Upload files of up to 100 MB and get their YARA and ClamAV matches. No match does not mean safe.',
	query: 'upload (multipart), get_results, lookup_hash',
	fields,
	options,
	run(input, context) {
		const named = input.binaryPropertyName;
		const names = named.includes('*') ? binaryFieldsOf(context.item) : named;
		return Promise.all(
			names.map((name) =>
				context.attempt(() =>
					scanOne(name, input, context).catch(rethrowWith({ binary_field: name })),
				),
			),
		);
	},
});
