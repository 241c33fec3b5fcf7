import type { IDataObject } from 'n8n-workflow';

import { SAMPLE_SEARCHES } from '../../../nodes/shared/services/malwareBazaar/searches';
import type { Reader } from './differences';
import { READERS } from './readers';
import { firstOf, inside } from './values';

type Ask = (
	query: string,
	operation: string,
	parameters: object,
	reader?: Reader,
) => Promise<IDataObject[]>;

const few = { returnAll: false, limit: 10 };

async function checkUrlhaus(ask: Ask) {
	const askUrls = (query: string, operation: string, parameters = {}) =>
		ask(`URLhaus ${query}`, `urlhaus.url.${operation}`, parameters, READERS.url);
	const urls = await askUrls('urls/recent', 'getRecent');
	await askUrls('url', 'get', { url: firstOf(urls, 'url') });
	await askUrls('urlid', 'getById', { urlId: firstOf(urls, 'id') });
	await askUrls('host', 'getByHost', { host: firstOf(urls, 'host') });
	await askUrls('tag', 'getByTag', { tag: firstOf(urls, 'tags') });
	await askUrls('online export', 'getAll', few);
	const payloads = await ask(
		'URLhaus payloads/recent',
		'urlhaus.payload.getRecent',
		{},
		READERS.payload,
	);
	const hash = firstOf(payloads, 'sha256_hash');
	await ask('URLhaus payload', 'urlhaus.payload.get', { hash }, READERS.payload);
	await askUrls('signature', 'getBySignature', { signature: firstOf(payloads, 'signature') });
	// These zips have no password, so the check asks for a file that nobody has.
	await ask('URLhaus download', 'urlhaus.payload.download', { hash: 'f'.repeat(64) });
}

async function checkBazaar(ask: Ask) {
	const askSamples = (query: string, operation: string, parameters: object) =>
		ask(`Bazaar ${query}`, `malwareBazaar.sample.${operation}`, parameters, READERS.sample);
	const samples = await askSamples('get_recent', 'getRecent', { selector: '100' });
	const hash = firstOf(samples, 'sha256_hash');
	const details = await askSamples('get_info', 'get', { hash });
	const certificates = await ask(
		'Bazaar get_cscb',
		'malwareBazaar.certificate.getAll',
		{},
		READERS.certificate,
	);
	const terms: Record<string, unknown> = {
		tag: firstOf(samples, 'tags'),
		clamav: firstOf(inside(samples, 'intelligence'), 'clamav'),
		yara_rule: firstOf(inside(details, 'yara_rules'), 'rule_name'),
	};
	for (const [searchBy, { query, field }] of Object.entries(SAMPLE_SEARCHES)) {
		const searchTerm = terms[field] ?? firstOf([...samples, ...certificates], field);
		await askSamples(query, 'search', { searchBy, searchTerm, ...few });
	}
	await ask('Bazaar get_file', 'malwareBazaar.sample.download', { hash });
}

export async function checkSisters(ask: Ask) {
	await checkUrlhaus(ask);
	await checkBazaar(ask);
}
