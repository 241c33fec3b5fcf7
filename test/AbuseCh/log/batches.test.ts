import type * as RunJob from '../../../nodes/shared/files/process/runJob';
import { storedFile } from '../../support/engine/engine';
import { engine } from '../../support/engine/testBed';

// A reading process cuts its outputs into batches by the clock, so its last batch may be empty.
jest.mock('../../../nodes/shared/files/process/runJob', () => ({
	async *runJob(request: RunJob.JobRequest<unknown>) {
		const real = jest.requireActual<typeof RunJob>('../../../nodes/shared/files/process/runJob');
		yield* real.runJob(request);
		yield [];
	},
}));

test('a block whose last batch is empty passes on its header and its count of lines', async () => {
	const filler = Array(4000).fill(`22,${'x'.repeat(300)},198.51.100.200`);
	const rows = ['dpt,note,dst', ...filler, '22,,192.0.2.1', '443,,192.0.2.1', ...filler];
	const binary = { data: await storedFile(rows.join('\n'), 'a.csv') };
	const [summary] = await engine.json('abuseCh.log.hunt', {}, { items: [{ json: {}, binary }] });
	expect(summary).toMatchObject({
		hits: [{ line_number: 4003 }],
		related: [{ line_number: 4002, reason: 'other_port' }],
	});
});
