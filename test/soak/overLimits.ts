// Run by limits.test.ts in a process of its own, so that its memory can be capped and measured.
import '../support/loopbackOnly';
import { removeUserFolder } from '../support/engine/environment';

import { truncateSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { binaryData, Engine, storedFile, type RunOptions } from '../support/engine/engine';
import { deflatedZeros, rawZip } from '../support/fixtures/archives';
import { SAMPLE_SHA256 } from '../support/sandbox/records';
import { bytes, endless, type Reply } from '../support/sandbox/replies';
import { Sandbox } from '../support/sandbox/server';

const MB = 1024 * 1024;

interface Case extends RunOptions {
	operation: string;
	parameters?: object;
	reply?: Reply;
}

const withValue = (value: string | string[]) => [{ json: { value } }];
const addresses = (count: number) =>
	Array.from({ length: count }, (_, at) => `10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`);
const recent = (reply: Reply): Case => ({
	operation: 'threatFox.ioc.getRecent',
	parameters: { returnAll: true },
	reply,
});
const extract = (text: string): Case => ({
	operation: 'abuseCh.indicator.extract',
	parameters: { text: '={{ $json.value }}' },
	items: withValue(text),
});
const lookUp = (value: string | string[]): Case => ({
	operation: 'abuseCh.indicator.lookUp',
	parameters: { source: 'field', fieldName: 'value' },
	items: withValue(value),
});
const unzip = (zip: Buffer): Case => ({
	operation: 'yaraify.file.download',
	parameters: { hash: SAMPLE_SHA256, extract: true },
	reply: bytes(zip),
});

async function withSparseFile(fileSize: number) {
	const data = await storedFile('x');
	const path = binaryData.getPath(data.id!);
	truncateSync(path, fileSize);
	writeFileSync(`${path}.metadata`, JSON.stringify({ fileSize }));
	return [{ json: {}, binary: { data } }];
}

const CASES: Record<string, () => Case | Promise<Case>> = {
	upload: async () => ({
		operation: 'yaraify.file.scan',
		items: await withSparseFile(100 * MB + 1),
	}),
	file: async () => ({
		operation: 'abuseCh.indicator.lookUp',
		parameters: { source: 'file' },
		items: await withSparseFile(50 * MB + 1),
	}),
	announcedAnswer: () =>
		recent((response) => response.writeHead(200, { 'Content-Length': 256 * MB + 1 }).write('{')),
	endlessAnswer: () => recent(endless),
	gzipBomb: () =>
		recent(
			bytes(Buffer.concat(Array(4096).fill(gzipSync(Buffer.alloc(MB)))), 200, {
				'Content-Encoding': 'gzip',
			}),
		),
	zipBomb: () => unzip(rawZip(1, deflatedZeros(257), 257 * MB + 1)),
	lyingZipBomb: () => unzip(rawZip(1, deflatedZeros(4096), 10)),
	zipEntries: () => unzip(rawZip(20_001, deflatedZeros(0), 1)),
	text: () => extract('ü'.repeat(5 * MB) + 'a'),
	typedList: () => lookUp('a'.repeat(10 * MB + 1)),
	indicatorsInText: () => extract(addresses(100_001).join(' ')),
	indicatorsInList: () => lookUp(addresses(100_001)),
};

async function main() {
	const sandbox = await Sandbox.start();
	const outcomes: Record<string, object> = {};
	for (const [name, make] of Object.entries(CASES)) {
		const { operation, parameters, reply, ...settings } = await make();
		sandbox.requests = [];
		sandbox.fault = () => reply;
		const { error, json } = await new Engine(sandbox.credential).run(
			operation,
			parameters,
			settings,
		);
		const [{ verdict, unchecked } = {}] = json;
		const requests = sandbox.requests.length;
		outcomes[name] = error ? { message: error.message, requests } : { verdict, unchecked };
		gc!();
	}
	await sandbox.stop();
	console.log(JSON.stringify({ outcomes, peakMb: process.resourceUsage().maxRSS / 1024 }));
}

void main().finally(removeUserFolder);
