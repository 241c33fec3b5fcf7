import type { IDataObject } from 'n8n-workflow';

import { storedFile } from '../../support/engine/engine';
import { engine, sandbox } from '../../support/engine/testBed';
import { zipOf, type Files } from '../../support/fixtures/documents';
import { bytes } from '../../support/sandbox/replies';

export const SCAN_LOCAL = 'yaraify.file.scanLocal';
export const MARKER = 'paper-kite-marker';
export const MARKER_RULE = `rule marker { strings: $a = "${MARKER}" condition: $a }`;

export const own = (ruleText = MARKER_RULE) => ({ rules: 'own', ruleText });

export const publish = (files: Files) => sandbox.alwaysAnswer(bytes(zipOf(files)));

export async function itemWith(content: Buffer | string, fileName = 'file') {
	return { json: {}, binary: { data: { ...(await storedFile(content)), fileName } } };
}

export async function scanLocally(content: Buffer | string, parameters: IDataObject = {}) {
	const [result] = await engine.json(SCAN_LOCAL, parameters, { items: [await itemWith(content)] });
	return result;
}
