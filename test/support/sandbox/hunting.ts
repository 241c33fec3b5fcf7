import { DAY, removalRecord, stamp } from './records';
import { bytes, json, says, type Reply } from './replies';

const COLUMNS = [
	'time_stamp',
	'removal_id',
	'platform',
	'entry_type',
	'entry_value',
	'removed_by',
	'removal_notes',
];

export class HuntingService {
	/** A removal's id is its place in the list, from 1. */
	removals = [
		removalRecord('192.0.2.7:443', {
			time_stamp: stamp(Date.now() - DAY),
			removal_notes: 'Shared hosting',
		}),
	];

	remove(value: string, overrides = {}) {
		this.removals.push(removalRecord(value, overrides));
	}

	answer(body: Record<string, unknown>): Reply {
		if (body.query === 'create_collection') {
			return says(
				/^[\w.-]+$/.test(String(body.collection_name)) ? 'ok' : 'illegal_collection_name',
			);
		}
		if (body.query !== 'get_fplist') return says('unknown_operation');
		if (body.format === 'json')
			return json(Object.fromEntries(this.removals.map((entry, at) => [at + 1, entry])));
		const rows = this.removals.map((entry, at) => {
			const row: Record<string, unknown> = {
				...entry,
				removal_id: at + 1,
				time_stamp: entry.time_stamp.slice(0, 19),
			};
			return COLUMNS.map((column) => row[column] ?? '');
		});
		const lines = [COLUMNS, ...rows].map((cells) => `"${cells.join('","')}"`);
		return bytes(['# Sandbox false-positive list', '#', ...lines, ''].join('\n'));
	}
}
