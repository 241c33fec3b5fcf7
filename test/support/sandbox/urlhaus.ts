import { DAY, hashOf, HOUR, SAMPLE, SIMILARITY, stamp } from './records';
import { bytes, json, says, type Reply } from './replies';
import type { Received } from './request';
import { zipOf } from './zip';

export const ERROR_PAGE = Buffer.from('<html>What a cleaned-up URL serves.</html>');

function payloadOf(content: Buffer, signature: string | null) {
	const record = {
		md5_hash: hashOf('md5', content),
		sha256_hash: hashOf('sha256', content),
		file_type: signature ? 'exe' : 'html',
		file_size: String(content.length),
		signature,
		firstseen: stamp(Date.now() - HOUR).slice(0, 19),
		imphash: SIMILARITY.imphash,
		virustotal: null,
	};
	return { content, record };
}
type Payload = ReturnType<typeof payloadOf>;

function urlRecord(id: number, url: string, overrides: Record<string, unknown>) {
	return {
		id: String(id),
		url,
		url_status: 'online',
		host: new URL(url).hostname,
		date_added: stamp(Date.now() - HOUR),
		threat: 'malware_download',
		reporter: 'sandbox',
		larted: 'true',
		tags: ['exe'] as string[] | null,
		urlhaus_reference: `https://urlhaus.example/url/${id}/`,
		...overrides,
	};
}
type Url = { record: ReturnType<typeof urlRecord>; payloads: Payload[] };

/** No envelope: the fields sit beside the status. */
const found = (fields: object) => json({ query_status: 'ok', ...fields });

function listOf(total: number, urls: object[], cap: number) {
	return total > 0
		? found({ url_count: String(total), urls: urls.slice(0, cap) })
		: says('no_results');
}

function pairOf({ record: { id, url, url_status } }: Url) {
	return { url_id: id, url, url_status, filename: url.split('/').at(-1), firstseen: '2026-03-08' };
}

export class UrlhausService {
	payloads = [payloadOf(SAMPLE, 'PaperKite'), payloadOf(ERROR_PAGE, null)];
	/** Newest first. */
	urls: Url[] = [];

	constructor() {
		this.add('http://old.example/gone.exe', { url_status: 'offline', tags: null }, [
			this.payloads[1],
		]);
		this.add('https://Shared.example/u/Drop.exe', {}, this.payloads);
		this.add('http://198.51.100.77:8080/bin.sh', { tags: ['elf', 'TinMoth'] });
	}

	add(url: string, overrides: Record<string, unknown> = {}, payloads: Payload[] = []) {
		const record = urlRecord(501 + this.urls.length, url, overrides);
		this.urls.unshift({ record, payloads });
		return record;
	}

	onlineExport() {
		const online = this.urls
			.map(({ record }) => record)
			.filter((url) => url.url_status === 'online');
		return Object.fromEntries(
			online.map(
				({ id, date_added, url, url_status, threat, tags, urlhaus_reference, reporter }) => [
					id,
					[
						{
							dateadded: date_added,
							url,
							url_status,
							last_online: date_added,
							threat,
							tags,
							urlhaus_link: urlhaus_reference,
							reporter,
						},
					],
				],
			),
		);
	}

	private detail(test: (record: Url['record']) => boolean) {
		const url = this.urls.find(({ record }) => test(record));
		if (!url) return says('no_results');
		const payloads = url.payloads.map(
			({ record: { md5_hash, sha256_hash, file_size, ...rest } }) => ({
				...rest,
				filename: pairOf(url).filename,
				response_md5: md5_hash,
				response_sha256: sha256_hash,
				response_size: file_size,
			}),
		);
		return found({ ...url.record, payloads });
	}

	private payload({ md5_hash, sha256_hash }: Record<string, string>) {
		if (!md5_hash && !sha256_hash) return says('invalid_sha256');
		const payload = this.payloads.find(
			({ record }) => record.md5_hash === md5_hash || record.sha256_hash === sha256_hash,
		);
		if (!payload) return says('no_results');
		const urls = this.urls.filter(({ payloads }) => payloads.includes(payload)).map(pairOf);
		return found({ ...payload.record, url_count: String(urls.length), urls });
	}

	private async get({ query, route }: Received): Promise<Reply> {
		const limit = Number(/\/limit\/(\d+)\/$/.exec(route)?.[1] ?? 1000);
		const since = stamp(Date.now() - 3 * DAY);
		if (query === 'urls/recent') {
			const recent = this.urls.filter(({ record }) => record.date_added >= since).slice(0, limit);
			return found({ urls: recent.map(({ record }) => ({ ...record, id: Number(record.id) })) });
		}
		if (query === 'payloads/recent')
			return found({ payloads: this.payloads.slice(0, limit).map(({ record }) => record) });
		if (query !== 'download') return says('http_post_expected');
		const payload = this.payloads.find(({ record }) => route.includes(record.sha256_hash));
		return bytes(
			payload ? await zipOf([[payload.record.sha256_hash, payload.content]]) : 'not_found',
		);
	}

	async answer(request: Received, form: Record<string, string>): Promise<Reply> {
		if (request.method === 'GET') return await this.get(request);
		const records = this.urls.map(({ record }) => record);
		switch (request.query) {
			case 'url':
				return form.url ? this.detail(({ url }) => url === form.url) : says('invalid_url');
			case 'urlid':
				return this.detail(({ id }) => id === form.urlid);
			case 'host': {
				if (!/^[\w.-]+$/.test(form.host ?? '')) return says('invalid_host');
				const rows = records.filter(({ host }) => host === form.host.toLowerCase());
				return listOf(
					rows.length,
					rows.map((row) => ({ ...row, host: undefined })),
					100,
				);
			}
			case 'tag': {
				const rows = records
					.filter(({ tags }) => tags?.some((tag) => tag.toLowerCase() === form.tag?.toLowerCase()))
					.map(({ id, date_added, ...row }) => ({
						...row,
						host: undefined,
						url_id: id,
						dateadded: date_added,
					}));
				return listOf(rows.length, rows, 1000);
			}
			case 'signature': {
				const rows = this.urls.flatMap((url) =>
					url.payloads
						.filter(({ record }) => record.signature === form.signature)
						.map(({ record }) => ({ ...record, signature: undefined, ...pairOf(url) })),
				);
				return listOf(new Set(rows.map((row) => row.url_id)).size, rows, 1000);
			}
			case 'payload':
				return this.payload(form);
			default:
				return says('http_get_expected');
		}
	}
}
