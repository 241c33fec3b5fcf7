import type { z } from 'zod';

import { certificateSchema } from '../../../nodes/MalwareBazaar/certificate/getAll';
import { falsePositiveSchema } from '../../../nodes/shared/services/hunting/falsePositive';
import { sampleSchema } from '../../../nodes/shared/services/malwareBazaar/records';
import { normalizeIoc } from '../../../nodes/shared/services/threatFox/ioc';
import {
	familySchema,
	iocTypeSchema,
	tagSchema,
} from '../../../nodes/shared/services/threatFox/reference';
import { normalizePayload, normalizeUrl } from '../../../nodes/shared/services/urlhaus/records';
import { fileSchema } from '../../../nodes/shared/services/yaraify/records/file';
import { ruleSchema } from '../../../nodes/shared/services/yaraify/records/rule';
import {
	fileHistorySchema,
	metadataSchema,
	taskResultSchema,
} from '../../../nodes/shared/services/yaraify/records/scan';
import { taskSchema } from '../../../nodes/shared/services/yaraify/records/task';
import type { Reader } from './differences';

const by = (schema: z.ZodTypeAny, ...alsoKnown: string[]): Reader => [
	(raw) => schema.parse(raw),
	alsoKnown,
];

const URLHAUS_FILE = [
	...[
		'query_status',
		'truncated',
		'firstseen',
		'lastseen',
		'filename',
		'urlhaus_download',
		'md5_hash',
		'sha256_hash',
	],
	...['file_type', 'file_size', 'imphash', 'ssdeep', 'tlsh', 'magika', 'virustotal'],
];

export const READERS = {
	ioc: [normalizeIoc],
	family: by(familySchema),
	iocType: by(iocTypeSchema),
	tag: by(tagSchema),
	falsePositive: by(falsePositiveSchema),
	rule: by(ruleSchema),
	task: by(taskSchema),
	file: by(fileSchema),
	fileHistory: by(fileHistorySchema),
	taskResult: by(taskResultSchema),
	metadata: by(metadataSchema, 'unpacked_files_cnt'),
	url: [normalizeUrl, ['url_id', 'dateadded', 'urlhaus_reference', ...URLHAUS_FILE]],
	payload: [normalizePayload, ['query_status', 'firstseen', 'lastseen', 'urlhaus_download']],
	sample: by(sampleSchema, 'file_type_mime'),
	certificate: by(certificateSchema, 'cscb_listed'),
} satisfies Record<string, Reader>;
