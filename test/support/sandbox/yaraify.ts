import { CATALOG_TOKEN, DAY, hashOf, SAMPLE, SIMILARITY, stamp, uuidOf } from './records';
import { bytes, json, ok, says, type Reply } from './replies';
import type { Received } from './request';
import { RuleHub, type Rule } from './rules';
import { zipOf } from './zip';

export const UNPACKED = Buffer.from('What the sandbox unpacks from any file.\n');
const KEPT_BYTES = 1024 * 1024;
const SIGNATURES = {
	'paper-kite-marker': 'Win.Trojan.PaperKite-1',
	'packed-marker': 'PUA.Win.Packer.Upx-4',
};
const SIMILARITY_QUERIES = Object.keys(SIMILARITY).map((key) => `get_${key}`);

function fileOf(content: Buffer) {
	const hashes = {
		sha256_hash: hashOf('sha256', content),
		md5_hash: hashOf('md5', content.subarray(0, KEPT_BYTES)),
		sha1_hash: hashOf('sha1', content.subarray(0, KEPT_BYTES)),
		sha3_384_hash: hashOf('sha3-384', content.subarray(0, KEPT_BYTES)),
	};
	const seen = { first_seen: stamp(Date.now()), last_seen: null, sightings: 1 };
	const record = {
		...hashes,
		file_size: content.length,
		mime_type: 'text/plain',
		...seen,
		ssdeep: null,
		...SIMILARITY,
	};
	// Of a large file only the start is kept, so that a benchmark's uploads do not pile up here.
	return {
		content: Buffer.from(content.subarray(0, KEPT_BYTES)),
		hashes: Object.values(hashes),
		record,
	};
}
type StoredFile = ReturnType<typeof fileOf>;

interface Task {
	id: string;
	file: StoredFile;
	name: string;
	identifier: unknown;
	parameters: { clamav_scan: unknown; unpack: unknown; share_file: unknown };
	rules: Rule[];
	signatures: string[];
	createdAt: number;
	readyAt: number;
}

const isReady = (task: Task) => Date.now() >= task.readyAt;

function findings({ rules, signatures, parameters }: Task, token: unknown) {
	const matches = rules.map(({ record, isPublic }) => {
		const shown = (value: string | null) => (isPublic || token === CATALOG_TOKEN ? value : 'xxx');
		const entries = ['rule_name', 'author', 'description', 'yarahub_uuid'].map((key) => [
			key,
			shown(record[key]),
		]);
		return {
			...Object.fromEntries(entries),
			reference: shown(null),
			tlp: isPublic ? 'WHITE' : 'AMBER',
		};
	});
	const inner = {
		unpacked_file_name: 'inner.dll',
		unpacked_md5: hashOf('md5', UNPACKED),
		unpacked_sha256: hashOf('sha256', UNPACKED),
		unpacked_yara_matches: [
			{ rule_name: 'inner_stage', author: null, description: null, reference: null, tlp: 'WHITE' },
		],
	};
	return {
		static_results: matches,
		clamav_results: signatures,
		unpack_results: parameters.unpack ? [inner] : [],
	};
}

export class YaraifyService {
	hub = new RuleHub();
	tasks: Task[] = [];
	/** How long a new task stays queued. */
	scanMs = 0;
	private identifiers = 0;

	constructor() {
		this.scan(SAMPLE, 'sample.txt');
	}

	scan(content: Buffer | string, name = 'file.bin', settings: Record<string, unknown> = {}) {
		const { clamav_scan = 1, unpack = 0, share_file = 1, identifier } = settings;
		const file = fileOf(Buffer.isBuffer(content) ? content : Buffer.from(content));
		const signatures = Object.entries(SIGNATURES).filter(
			([marker]) => clamav_scan && file.content.includes(marker),
		);
		const task: Task = {
			id: uuidOf(this.tasks.length + 1, 1),
			file,
			name,
			identifier,
			parameters: { clamav_scan, unpack, share_file },
			rules: this.hub.rules.filter(({ marker }) => file.content.includes(marker)),
			signatures: signatures.map(([, signature]) => signature),
			createdAt: Date.now(),
			readyAt: Date.now() + this.scanMs,
		};
		this.tasks.push(task);
		return task;
	}

	/** Newest first. */
	private tasksOf(hash: unknown) {
		return this.tasks.filter(({ file }) => file.hashes.includes(String(hash))).reverse();
	}

	private filesWhere(test: (task: Task) => boolean, asked: unknown = 25) {
		const files = new Map(
			this.tasks
				.filter(isReady)
				.filter(test)
				.map(({ file }) => [file.record.sha256_hash, file.record]),
		);
		const most = Number(asked) > 1000 ? 25 : Number(asked);
		const data = [...files.values()].reverse().slice(0, most);
		const info = { search_scope: 'all time', result_count: data.length, result_max: most };
		return data.length > 0
			? json({ query_status: 'ok', query_info: info, data })
			: says('no_results');
	}

	private results(body: Record<string, unknown>) {
		const task = this.tasks.find(({ id }) => id === body.task_id);
		if (!task) return says('error', 'unknown_task_id');
		if (!isReady(task)) return ok('queued');
		// No hash here: the documented result has none.
		const { file_size, mime_type, first_seen, last_seen, sightings } = task.file.record;
		const metadata = {
			file_name: task.name,
			file_size,
			file_type_mime: mime_type,
			first_seen,
			last_seen,
			sightings,
		};
		return ok({
			scan_parameters: task.parameters,
			metadata,
			...findings(task, body['malpedia-token']),
		});
	}

	private lookUp(body: Record<string, unknown>) {
		const tasks = this.tasksOf(body.search_term);
		if (tasks.length === 0) return says('no_results');
		const { mime_type, sha3_384_hash, ...record } = tasks[0].file.record;
		return ok({
			metadata: { ...record, file_type_mime: mime_type, sha3_384: sha3_384_hash },
			tasks: tasks.filter(isReady).map((task) => ({
				task_id: task.id,
				time_stamp: stamp(task.readyAt),
				file_name: task.name,
				task_parameters: task.parameters,
				...findings(task, body['malpedia-token']),
			})),
		});
	}

	private list({ identifier, task_status: wanted }: Record<string, unknown>) {
		const listed = this.tasks
			.filter((task) => task.identifier === identifier && task.createdAt > Date.now() - DAY)
			.map((task) => {
				const { md5_hash, sha256_hash } = task.file.record;
				return {
					task_id: task.id,
					task_status: isReady(task) ? 'processed' : 'queued',
					md5_hash,
					sha256_hash,
					file_name: task.name,
				};
			})
			.filter((task) => !wanted || task.task_status === wanted);
		return ok(listed.length > 0 ? listed.reverse().slice(0, 250) : 'no results');
	}

	async answer({ query, body, parts }: Received): Promise<Reply> {
		const part = parts.find(({ name }) => name === query);
		if (part && query === 'yara_file') return this.hub.deploy(part.content.toString());
		if (part && query === 'file') {
			const known = body.skip_known
				? this.tasksOf(hashOf('sha256', part.content)).at(0)
				: undefined;
			return says(known ? 'already_known' : 'queued', {
				task_id: (known ?? this.scan(part.content, part.fileName, body)).id,
			});
		}
		const term = body.search_term;
		if (SIMILARITY_QUERIES.includes(query)) {
			return this.filesWhere(
				({ file }) => file.record[query.slice(4) as keyof typeof SIMILARITY] === term,
				body.result_max,
			);
		}
		switch (query) {
			case 'get_results':
				return this.results(body);
			case 'lookup_hash':
				return this.lookUp(body);
			case 'list_tasks':
				return this.list(body);
			case 'generate_identifier':
				return json({ query_status: 'ok', identifier: `sandbox-identifier-${++this.identifiers}` });
			case 'get_yara':
				return this.filesWhere(
					({ rules }) => rules.some(({ record }) => record.rule_name === term),
					body.result_max,
				);
			case 'get_clamav':
				return this.filesWhere(
					({ signatures }) => signatures.includes(String(term)),
					body.result_max,
				);
			case 'rescan_file': {
				const [last] = this.tasksOf(body.hash);
				if (!last) return says('error', 'file_not_found');
				const { file_size, sha256_hash } = last.file.record;
				const { id } = this.scan(last.file.content, last.name, last.parameters);
				return says('queued', {
					task_id: id,
					sha256_hash,
					file_name: last.name,
					file_size: String(file_size),
					sightings: '2',
				});
			}
			case 'get_file':
			case 'get_unpacked': {
				const shared = this.tasksOf(body.sha256_hash).find(
					({ parameters }) => parameters.share_file,
				);
				if (!shared) return says('file_not_found');
				return bytes(
					await zipOf(
						[['sample.exe', query === 'get_file' ? shared.file.content : UNPACKED]],
						'infected',
					),
				);
			}
			default:
				return this.hub.answer(body);
		}
	}
}
