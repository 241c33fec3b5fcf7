import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

import { binaryData, storedFile } from '../support/engine/engine';
import { EACH, engine, itemsOf, sandbox } from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';

test('every limit is refused just over its size, without a retry, under a memory cap', async () => {
	const flags = ['--max-old-space-size=400', '--expose-gc', '--import', 'tsx'];
	const { stdout } = await promisify(execFile)(
		process.execPath,
		[...flags, require.resolve('./overLimits')],
		{ env: process.env },
	);
	const { outcomes, peakMb } = JSON.parse(stdout);
	const refused = (limit: string, requests: number) => ({
		message: expect.stringContaining(limit),
		requests,
	});
	expect(outcomes).toEqual({
		upload: refused('limit of 100 MB', 0),
		announcedAnswer: refused('limit of 256 MB', 1),
		endlessAnswer: refused('limit of 256 MB', 1),
		gzipBomb: refused('limit of 256 MB', 1),
		zipBomb: refused('limit of 256 MB', 1),
		// zip.js stops as soon as more comes out than the header said.
		lyingZipBomb: refused('damaged', 1),
		zipEntries: refused('limit of 20,000 entries', 1),
		text: refused('limit of 10 MB', 0),
		typedList: refused('limit of 10 MB', 0),
		indicatorsInText: refused('limit of 100,000 indicators', 0),
		indicatorsInList: refused('limit of 100,000 indicators', 0),
		file: { verdict: 'incomplete', unchecked: [expect.objectContaining({ reason: 'too_large' })] },
	});
	// Either 4 GB bomb, or the endless answer, would go far beyond this.
	expect(peakMb).toBeLessThan(1200);
});

test('the copy of an export of 115,000 IOCs holds under 100 MB, and is let go', async () => {
	const script = ['--expose-gc', '--import', 'tsx', require.resolve('./exportMemory')];
	const { stdout } = await promisify(execFile)(process.execPath, script, { env: process.env });
	const { heldMb, afterExpiryMb } = JSON.parse(stdout);
	expect([heldMb > 20, heldMb < 100, afterExpiryMb < 5]).toEqual([true, true, true]);
});

test('exactly 100,000 indicators in one item are all answered', async () => {
	const items = itemsOf([
		Array.from({ length: 100_000 }, (_, at) => `host-${at}.example`).join('\n'),
	]);
	const json = await engine.json(
		'abuseCh.indicator.lookUp',
		{ ...THREATFOX_ALONE, value: EACH, options: { searchIn: 'recentFeed' } },
		{ items },
	);
	expect([json.length, json[99_999].indicator]).toEqual([100_000, 'host-99999.example']);
});

test('no more files are being read than requests may be open', async () => {
	const items = await Promise.all(
		Array.from({ length: 20 }, async (_, at) => ({
			json: {},
			binary: { data: await storedFile(`file ${at}`) },
		})),
	);
	// A file is read twice, for its hash and for its upload.
	const loads = jest.spyOn(binaryData, 'getAsStream');
	const held: number[] = [];
	const begun = () => new Set(loads.mock.calls.map(([id]) => id)).size;
	sandbox.fault = ({ query }) => void (query === 'file' && held.push(begun() - held.length));
	await engine.json(
		'yaraify.file.scan',
		{ options: { maxConcurrency: 3, lookUpFirst: true } },
		{ items },
	);
	expect(loads).toHaveBeenCalledTimes(40);
	expect(Math.max(...held)).toBeLessThanOrEqual(3);
	loads.mockRestore();
});
