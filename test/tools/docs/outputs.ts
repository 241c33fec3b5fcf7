import { CERTIFICATE_VIEW } from '../../../nodes/MalwareBazaar/certificate/getAll';
import { FALSE_POSITIVE_VIEW } from '../../../nodes/shared/services/hunting/falsePositive';
import { SAMPLE_VIEW } from '../../../nodes/shared/services/malwareBazaar/records';
import { IOC_VIEW } from '../../../nodes/shared/services/threatFox/ioc';
import {
	FAMILY_VIEW,
	IOC_TYPE_VIEW,
	TAG_VIEW,
} from '../../../nodes/shared/services/threatFox/reference';
import { PAYLOAD_VIEW, URL_VIEW } from '../../../nodes/shared/services/urlhaus/records';
import { FILE_VIEW } from '../../../nodes/shared/services/yaraify/records/file';
import { RULE_VIEW } from '../../../nodes/shared/services/yaraify/records/rule';
import { SCAN_VIEW } from '../../../nodes/shared/services/yaraify/records/scan';
import { TASK_VIEW } from '../../../nodes/shared/services/yaraify/records/task';

export const RECORDS = {
	IOC: IOC_VIEW,
	family: FAMILY_VIEW,
	'IOC type': IOC_TYPE_VIEW,
	tag: TAG_VIEW,
	'scan result': SCAN_VIEW,
	file: FILE_VIEW,
	task: TASK_VIEW,
	rule: RULE_VIEW,
	URL: URL_VIEW,
	payload: PAYLOAD_VIEW,
	sample: SAMPLE_VIEW,
	certificate: CERTIFICATE_VIEW,
	'false positive': FALSE_POSITIVE_VIEW,
};

const DOWNLOAD = '`found`, `sha256_hash`, `file_name`, `file_size`, `extracted`, and the file';

/** What an operation or event gives that its Output parameter does not tell. */
export const OTHER_OUTPUTS: Record<string, string> = {
	'indicator.lookUp':
		'a [result](alerts.md#a-result-for-each-indicator) for each indicator, or [one for each item](alerts.md#one-result-for-each-item)',
	'indicator.extract': '`indicator`, `defanged`, `type`; of an item or a file also `found_in`',
	'blocklist.get':
		'`text`, `count`, `dropped`, `sources`; for Defender and Sentinel `body` in place of `text`, for each request; a bundle; or rows of `value`, `type`, `malware`, `confidence_level`, `first_seen`, `last_seen`, `expires_at`, `listed_by`, `link`',
	'blocklist.getChanges':
		'`add`, `remove`, `unchanged`, `dropped`, `sources`; for Defender `change`, `path`, `body`, `count`, for each request',
	'log.hunt': 'a [summary with the hits](logs.md#the-result), or each hit',
	'indicator.investigate': 'a [verdict, records and a report](reports.md#investigate)',
	'statistics.get': '[counts and a digest](reports.md#statistics)',
	'ioc.submit': '`accepted`, `ignored`, `duplicated`, `reward`; for a dry run `dry_run`, `request`',
	'file.download': DOWNLOAD,
	'file.downloadUnpacked': DOWNLOAD,
	'payload.download': DOWNLOAD,
	'sample.download': DOWNLOAD,
	'identifier.create': '`identifier`',
	'file.scanLocal': '[A local scan](files.md#scan-a-file-without-uploading-it)',
	'rule.deploy':
		'For each rule `deployed`, `rule_name`, `yarahub_uuid` and any `warnings`. A dry run adds `dry_run` and `rule_text`',
	'rule.delete': '`deleted`, `yarahub_uuid`',
	'rule.download': '`found`, `yarahub_uuid`, and `rule_text` or `reason`',
	'rule.downloadAll': 'the zip; extracted, `file_name` and `rule_text` for each rule',
	'collection.create': "`created`, `collection_name`, and the service's `data`",
	newFalsePositive:
		'[false positive](#records); with Check Still Listed also `unblock`, `still_listed`',
	newFileMatch: 'by rule also `matched_rules`',
	newRule: '[rule](#records)',
	taskProcessed: 'without results the [task](#records)',
};
