import { contentOf } from '../support/engine/engine';
import { engine, itemsOf, sandbox } from '../support/engine/testBed';
import { archive } from '../support/fixtures/archives';
import { hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';
import { bytes, html, json, says } from '../support/sandbox/replies';
import { UNPACKED } from '../support/sandbox/yaraify';

const download = (parameters = {}, operation = 'download') =>
	engine.run(`yaraify.file.${operation}`, { hash: SAMPLE_SHA256, ...parameters });

test('by default it gives the encrypted zip as it came', async () => {
	sandbox.alwaysAnswer(bytes(archive('aes256')));
	const { items } = await download({ binaryPropertyName: 'sample' });
	expect(sandbox.bodies).toEqual([{ query: 'get_file', sha256_hash: SAMPLE_SHA256 }]);
	expect(items).toMatchObject([
		{
			json: { found: true, extracted: false },
			binary: { sample: { fileName: `${SAMPLE_SHA256}.zip`, mimeType: 'application/zip' } },
		},
	]);
	expect(await contentOf(items[0], 'sample')).toEqual(archive('aes256'));
});

test.each(['aes128', 'aes192', 'aes256'])(
	"7-Zip's %s archive is extracted under a harmless name and type",
	async (name) => {
		sandbox.alwaysAnswer(bytes(archive(name)));
		const { items } = await download({ extract: true });
		expect(items[0].binary?.data).toMatchObject({
			fileName: `${SAMPLE_SHA256}.bin`,
			mimeType: 'application/octet-stream',
		});
		expect(await contentOf(items[0])).toEqual(SAMPLE);
	},
);

function flipped(zip: Buffer, at: number) {
	zip[at] ^= 1;
	return zip;
}

test.each([
	['a flipped byte', bytes(flipped(archive('aes256'), 80)), {}, 'failed its integrity check'],
	['another file', bytes(archive('other-file')), {}, 'does not match the SHA256 hash'],
	[
		'another password',
		bytes(archive('aes128')),
		{ archivePassword: 'other' },
		'password does not open',
	],
])('%s is an error, not a file', async (_, reply, options, message) => {
	sandbox.alwaysAnswer(reply);
	expect((await download({ extract: true, options })).error?.message).toContain(message);
});

describe.each([true, false])('with extract %s', (extract) => {
	test.each([
		says('file_not_found'),
		says('error', 'file_not_found'),
		json({ query_status: 'no_results' }, 404),
	])('miss %# is found: false', async (reply) => {
		sandbox.alwaysAnswer(reply);
		expect((await download({ extract })).items).toEqual([
			{ json: { found: false, sha256_hash: SAMPLE_SHA256 }, pairedItem: { item: 0 } },
		]);
	});

	test.each([
		html(),
		says('illegal_hash'),
		says('ok'),
		bytes(''),
		bytes(archive('aes256').subarray(0, 100)),
	])('other answer %# never becomes a file', async (reply) => {
		sandbox.alwaysAnswer(reply);
		expect(await download({ extract })).toMatchObject({
			items: [],
			error: { message: expect.stringMatching(/^YARAify (sent|refused)/) },
		});
	});
});

test("an unpacked file's hash is reported, not checked", async () => {
	const { items } = await download({ extract: true }, 'downloadUnpacked');
	expect(sandbox.bodies).toEqual([{ query: 'get_unpacked', sha256_hash: SAMPLE_SHA256 }]);
	expect(items[0].json.sha256_hash).toBe(hashOf('sha256', UNPACKED));
	expect(await contentOf(items[0])).toEqual(UNPACKED);
});

test('items that ask for the same file at once share its download', async () => {
	const json = await engine.json(
		'yaraify.file.download',
		{ hash: SAMPLE_SHA256 },
		{ items: itemsOf([1, 2, 3, 4, 5, 6, 7]) },
	);
	expect([json.length, sandbox.requests.length]).toEqual([7, 1]);
});
