import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

import { ageCopies } from '../../support/host/copies';
import { builtIn, ours } from '../../support/host/workflows';
import { manyIocs } from '../../support/sandbox/bulk';
import { DAY, HOUR, stamp, type IocRecord } from '../../support/sandbox/records';
import { bytes, html, json, ok } from '../../support/sandbox/replies';
import type { Sandbox } from '../../support/sandbox/server';
import { ThreatFoxService } from '../../support/sandbox/threatFox';
import { UrlhausService } from '../../support/sandbox/urlhaus';
import { compare, target, type Sample } from './measure';
import { ROUNDS, type Rig } from './rig';

const [IOCS, URLS] = [115_000, 14_000];
const ALL = IOCS + URLS;
/** A fifth of the IOCs each are addresses with a port, URLs and hashes. The rest are domains. */
const FIFTH = IOCS / 5;
/** The IOCs share 50 addresses, and half of the URLs stand on 250 others. */
const [IOC_ADDRESSES, URL_ADDRESSES] = [50, 250];
const WITHOUT_PORTS = ALL - FIFTH + IOC_ADDRESSES;

/** How many entries each text format must give. */
const TEXTS = {
	ips: IOC_ADDRESSES + URL_ADDRESSES,
	domains: 2 * FIFTH,
	urls: FIFTH + URLS,
	urlsWithoutScheme: FIFTH + URLS,
	hashes: FIFTH,
	hosts: 2 * FIFTH,
	rpz: 2 * FIFTH,
	panosUrls: FIFTH + URLS,
	adblock: 2 * FIFTH,
	wazuh: 3 * FIFTH + IOC_ADDRESSES,
	suricata: ALL - FIFTH,
};

interface Job {
	parameters: { format: string; maxEntries?: number };
	/** A key that its items have, and how many items there are. */
	items: [key: string, count: number];
	/** For a single item: the path of its size, and that size. */
	size?: [path: string, size: number];
}

/** Each of ThreatFox's indicators has a relationship. The rest are 300 families, 2 identities and the marking. */
const bundleSize = (indicators: number) => 2 * indicators - URLS + 303;

/** Without its port, an address indicates six families and not one. */
const MORE_RELATIONSHIPS = 5 * IOC_ADDRESSES;

const JOBS: Job[] = [
	...Object.entries(TEXTS).map(([format, count]): Job => ({
		parameters: { format },
		items: ['count', 1],
		size: ['count', count],
	})),
	{ parameters: { format: 'stix' }, items: ['type', 1], size: ['objects.length', bundleSize(ALL)] },
	{
		parameters: { format: 'opencti' },
		items: ['type', 1],
		size: ['objects.length', bundleSize(WITHOUT_PORTS) + MORE_RELATIONSHIPS],
	},
	{ parameters: { format: 'defender', maxEntries: 15_000 }, items: ['count', 30] },
	{ parameters: { format: 'sentinel' }, items: ['count', Math.ceil(WITHOUT_PORTS / 100)] },
	{ parameters: { format: 'rows' }, items: ['value', ALL] },
];

function manyUrls() {
	const service = Object.assign(new UrlhausService(), { urls: [] });
	for (let at = 0; at < URLS; at++) {
		const host = at % 2 ? `files-${at}.example` : `203.0.113.${(at / 2) % URL_ADDRESSES}:${at + 1}`;
		const date_added = stamp(Date.now() - ((at * 7919) % URLS) * (HOUR / 500));
		service.add(`http://${host}/bins/${at.toString(36)}.sh`, { date_added });
	}
	return service.onlineExport();
}

/** Fails unless the one item has its size. It is not timed, since the expression has a cost of its own. */
async function checkSize(rig: Rig, { parameters, size }: Job) {
	if (!size) return;
	const verdict = builtIn('Verdict', 'set', 3.4, {
		mode: 'raw',
		jsonOutput: `={ "right": {{ $json.${size[0]} === ${size[1]} ? '"yes"' : 'null' }} }`,
	});
	const run = await rig.workflow(
		'right',
		ours('List', 'abuseCh.blocklist.get', parameters),
		verdict,
	);
	await assert.doesNotReject(run({}, 1), `${parameters.format} must have a ${size.join(' of ')}`);
}

let addresses = 900;

/** n8n keeps a copy for each address, so with these it starts from nothing. */
function newAddresses({ sandbox }: Rig) {
	const name = `sandbox-${addresses++}`;
	return {
		...sandbox.credential,
		iocBaseUrl: `${sandbox.url}/threatfox/${name}`,
		urlhausBaseUrl: `${sandbox.url}/urlhaus/${name}`,
		huntingBaseUrl: `${sandbox.url}/hunting/${name}`,
	};
}

/** The worst case: every IOC is recent enough to be listed. */
async function largeExports(): Promise<Sandbox['fault']> {
	const service = Object.assign(new ThreatFoxService(), { iocs: manyIocs(IOCS, 85) });
	const replies = {
		'full.json.zip': bytes(await service.fullExport()),
		get_iocs: ok(service.iocs.slice(-2000)),
		'online.json': json(manyUrls()),
	};
	return ({ query }) => replies[query as keyof typeof replies];
}

export async function blocklist(rig: Rig) {
	const { sandbox, n8n } = rig;
	sandbox.fault = await largeExports();
	await n8n.api.useCredential(newAddresses(rig));

	// Another Minimum Entries makes it another list, which has to be built.
	let minEntries = 1;
	const contenders: Record<string, () => Promise<Sample>> = {};
	for (const job of JOBS) {
		await checkSize(rig, job);
		const [key, count] = job.items;
		const parameters = { ...job.parameters, minEntries: '={{ $json.body.minEntries }}' };
		const run = await rig.workflow(key, ours('List', 'abuseCh.blocklist.get', parameters));
		contenders[parameters.format] = () => run({ minEntries: ++minEntries }, count);
		contenders[`${parameters.format}, again`] = () => run({ minEntries }, count);
	}
	const result = await compare('A blocklist over 115,000 IOCs and 14,000 URLs', ROUNDS, contenders);
	await n8n.api.useCredential(sandbox.credential);

	for (const {
		parameters: { format },
	} of JOBS) {
		const [first, again] = [result[format], result[`${format}, again`]];
		target(
			`${format}, freeze in s`,
			Math.max(first.freezeSeconds!, again.freezeSeconds!),
			'under',
			0.3,
		);
		// The other formats are objects that a schedule pushes, so no device waits for them.
		if (!(format in TEXTS)) continue;
		target(`${format}, in s`, first.seconds, 'under', 1.5);
		target(`${format}, again in s`, again.seconds, 'under', 0.1);
	}
}

/** Each list is the first of its n8n. One round, since it takes two restarts. */
export async function restart(rig: Rig) {
	const { sandbox, n8n } = rig;
	const credential = newAddresses(rig);
	const exports = await largeExports();
	await n8n.api.useCredential(credential);
	const verdict = builtIn('Verdict', 'set', 3.4, {
		mode: 'raw',
		jsonOutput: `={{ { right: $json.count === ${TEXTS.urls} || null, old: $json.caveat ?? null } }}`,
	});
	const list = ours('List', 'abuseCh.blocklist.get', { format: 'urls' });
	const run = await rig.workflow(['right', 'old'], list, verdict);
	await n8n.api.useCredential(sandbox.credential);
	// This leaves the copies.
	sandbox.fault = exports;
	await run({}, 1, 0);
	const { up, down } = await compare('The first list after a restart', 1, {
		async down() {
			sandbox.alwaysAnswer(html(503));
			await n8n.restart(() => ageCopies(n8n.folder, credential, 25 * HOUR));
			return await run({}, 1, 1);
		},
		async up() {
			sandbox.fault = exports;
			await n8n.restart(() => rmSync(join(n8n.folder, '.n8n/abusech-cache'), { recursive: true }));
			return await run({}, 1, 0);
		},
	});
	target('Services down, times the time with them up', down.seconds / up.seconds, 'under', 1.2);
	target('Services down, freeze in s', down.freezeSeconds!, 'under', 0.3);
}

const HELD = 10_000;

/** The domains that were seen last, of which a tenth have given way to some that are not listed. */
function heldDomains() {
	const seen = ({ last_seen, first_seen }: IocRecord) => Date.parse(last_seen ?? first_seen);
	return manyIocs(IOCS, 85)
		.filter(({ ioc_type }) => ioc_type === 'domain')
		.sort((a, b) => seen(b) - seen(a))
		.slice(0, HELD)
		.map(({ ioc }, at) => (at < 0.9 * HELD ? ioc : `gone-${at}.example`));
}

/** Both get the same request, so that only the node differs. */
export async function changes(rig: Rig) {
	const { sandbox, n8n } = rig;
	sandbox.fault = await largeExports();
	await n8n.api.useCredential(newAddresses(rig));
	const heldValues = heldDomains();
	const expirationTime = new Date(Date.now() + 60 * DAY).toISOString();
	const indicators = heldValues.map((indicatorValue, at) => ({
		...{ id: `${at}`, indicatorValue, indicatorType: 'DomainName' },
		...{ action: 'Audit', title: 'abuse.ch: Family', expirationTime },
	}));
	const cases = {
		domains: { value: heldValues, sums: { get: 2 * FIFTH, getChanges: 0.9 * HELD } },
		// A tenth is deleted, and a tenth imported.
		defender: { value: indicators, sums: { get: HELD, getChanges: 0.2 * HELD } },
	};
	let minEntries = 1;
	const contenders: Record<string, () => Promise<Sample>> = {};
	for (const [format, { value, sums }] of Object.entries(cases)) {
		for (const [operation, sum] of Object.entries(sums)) {
			const node = ours('List', `abuseCh.blocklist.${operation}`, {
				format,
				minEntries: '={{ $json.body.minEntries }}',
				filters: { iocTypes: ['domain'] },
				...(operation === 'getChanges' && {
					heldField: 'body.value',
					options: { allowLargeRemoval: true },
				}),
			});
			const field = format === 'domains' && operation === 'getChanges' ? 'unchanged' : 'count';
			const total = builtIn('Total', 'summarize', 1.1, {
				fieldsToSummarize: { values: [{ aggregation: 'sum', field }] },
			});
			const verdict = builtIn('Verdict', 'set', 3.4, {
				mode: 'raw',
				jsonOutput: `={{ { right: $json.sum_${field} === ${sum} || null } }}`,
			});
			const run = await rig.workflow('right', node, total, verdict);
			await run({ minEntries, value }, 1);
			contenders[`${format}, ${operation}`] = () => run({ minEntries: ++minEntries, value }, 1);
		}
	}
	const result = await compare('Get Changes against 10,000 held entries', ROUNDS, contenders);
	await n8n.api.useCredential(sandbox.credential);
	for (const format of Object.keys(cases)) {
		const ratio = result[`${format}, getChanges`].seconds / result[`${format}, get`].seconds;
		target(`${format}, times the time of the list`, ratio, 'under', 1.5);
	}
}
