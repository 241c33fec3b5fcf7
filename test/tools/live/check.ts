import type { IDataObject } from 'n8n-workflow';

import {
	FILE_SEARCHES,
	searchOperation,
} from '../../../nodes/shared/services/yaraify/fileSearches';
import type { Engine } from '../../support/engine/engine';
import { differences, type Reader } from './differences';
import { READERS } from './readers';
import { checkSisters } from './sisters';
import { firstOf } from './values';

export interface Finding {
	query: string;
	outcome: 'same' | 'empty' | 'skipped' | 'differs' | 'failed';
	note: string;
}

const named = (value: unknown, mode = 'name') => value && { __rl: true, mode, value };

/** Calls each read query once, but for ThreatFox's full export, which has a daily allowance. What a query needs comes from the answers before it. */
export async function checkReadQueries(
	engine: Engine,
	identifier: string | undefined,
	report: (finding: Finding) => void,
) {
	let keyRefused = false;
	async function ask(query: string, operation: string, parameters: object, reader?: Reader) {
		const missing = Object.entries(parameters).find(([, value]) => value === undefined)?.[0];
		if (missing || keyRefused) {
			report({
				query,
				outcome: 'skipped',
				note: keyRefused ? 'the service turned us away' : `no ${missing} to ask for`,
			});
			return [];
		}
		const { json, error } = await engine.run(operation, {
			returnAll: true,
			output: 'raw',
			...parameters,
		});
		if (error) {
			keyRefused = /Auth-Key|limiting/.test(error.message);
			report({ query, outcome: 'failed', note: `${error.message}. ${error.description}` });
			return [];
		}
		// `found` is a key of ours.
		const records = json.flatMap(({ found, ...record }) => (found === false ? [] : [record]));
		const metadata = records.flatMap((record) =>
			record.metadata ? [record.metadata as IDataObject] : [],
		);
		const found = reader
			? [...differences(records, reader), ...differences(metadata, READERS.metadata)]
			: [];
		const outcome = found.length > 0 ? 'differs' : records.length > 0 ? 'same' : 'empty';
		report({ query, outcome, note: found.join('; ') || `${records.length} record(s)` });
		return records;
	}

	const iocs = await ask('get_iocs', 'threatFox.ioc.getRecent', { days: 1 }, READERS.ioc);
	const few = { returnAll: false, limit: 10 };
	await ask('ioc', 'threatFox.ioc.get', { iocId: firstOf(iocs, 'id') }, READERS.ioc);
	await ask(
		'search_ioc',
		'threatFox.ioc.search',
		{ searchTerm: firstOf(iocs, 'ioc') },
		READERS.ioc,
	);
	await ask(
		'taginfo',
		'threatFox.ioc.getByTag',
		{ tag: named(firstOf(iocs, 'tags')), ...few },
		READERS.ioc,
	);
	await ask(
		'malwareinfo',
		'threatFox.ioc.getByMalware',
		{ malware: named(firstOf(iocs, 'malware')), ...few },
		READERS.ioc,
	);
	await ask(
		'get_label',
		'threatFox.malware.getLabel',
		{ malwareName: firstOf(iocs, 'malware_printable') },
		READERS.family,
	);
	await ask('malware_list', 'threatFox.malware.getAll', {}, READERS.family);
	await ask('types', 'threatFox.iocType.getAll', {}, READERS.iocType);
	await ask('tag_list', 'threatFox.tag.getAll', {}, READERS.tag);
	await ask('get_fplist', 'abuseChHunting.falsePositive.getAll', {}, READERS.falsePositive);

	const rules = await ask('recent_yararules', 'yaraify.rule.getRecent', {}, READERS.rule);
	const oldestShared = rules
		.filter((rule) => rule.yarahub_rule_sharing_tlp === 'TLP:WHITE')
		.reverse();
	await ask('show_deployed_yara_rules', 'yaraify.rule.getAll', {}, READERS.rule);
	await ask('get_yara_rule', 'yaraify.rule.download', {
		rule: named(firstOf(oldestShared, 'yarahub_uuid'), 'id'),
	});
	await ask('rules archive', 'yaraify.rule.downloadAll', { extract: true });
	await ask('list_tasks', 'yaraify.task.getAll', { identifier }, READERS.task);

	const files = await ask(
		'get_yara',
		'yaraify.file.searchByRule',
		{ searchTerm: firstOf(oldestShared, 'rule_name') },
		READERS.file,
	);
	const hash = firstOf(files, 'sha256_hash');
	const [history] = await ask(
		'lookup_hash',
		'yaraify.file.lookUp',
		{ hash: hash ?? firstOf(oldestShared, 'yarahub_reference_md5') },
		READERS.fileHistory,
	);
	const tasks = (history?.tasks ?? []) as IDataObject[];
	await ask(
		'get_results',
		'yaraify.task.get',
		{ taskId: firstOf(tasks, 'task_id') },
		READERS.taskResult,
	);
	await ask('search_hash', 'threatFox.ioc.searchByHash', { hash }, READERS.ioc);
	for (const { key, query } of FILE_SEARCHES.filter(({ key }) => key !== 'rule')) {
		const searchTerm =
			key === 'signature'
				? firstOf(tasks, 'clamav_results')
				: firstOf(files, query.replace('get_', ''));
		await ask(query, `yaraify.file.${searchOperation(key)}`, { searchTerm, ...few }, READERS.file);
	}
	// The samples stay encrypted, in a temporary folder that is removed at the end.
	await ask('get_file', 'yaraify.file.download', { hash });
	await ask('get_unpacked', 'yaraify.file.downloadUnpacked', { hash });
	await checkSisters(ask);
}
