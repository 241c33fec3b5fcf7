import {
	DAY,
	FAMILIES,
	iocRecord,
	SAMPLE_SHA256,
	stamp,
	TIN_MOTH,
	TYPE_PAIRS,
	type IocRecord,
} from './records';
import { html, json, ok, says, type Reply } from './replies';
import { zipOf } from './zip';

const listOf = (records: unknown[]) =>
	records.length > 0 ? ok(records) : says('no_result', 'Nothing matches');

export class ThreatFoxService {
	iocs: IocRecord[] = [];
	/** IOC ids by the hash of a sample that uses them. */
	samples = new Map<string, string[]>([[SAMPLE_SHA256, ['101']]]);
	private highestId = 100;

	constructor() {
		const delivery = { threat_type: 'payload_delivery' };
		this.add('192.0.2.1:443');
		this.add('192.0.2.15:80', { ...TIN_MOTH, confidence_level: 50, tags: null });
		this.add('c2.example', { confidence_level: 100, tags: ['c2', 'Paper Kite'] });
		this.add('https://files.example/u/a.exe', delivery);
		this.add('myfiles.example', { ...delivery, is_compromised: true });
		this.add('ab'.repeat(32), { ...TIN_MOTH, threat_type: 'payload', tags: ['elf'] });
	}

	/** Pass an `id` below the highest for an IOC that appears late. */
	add(
		value: string,
		{ id = this.highestId + 1, ...overrides }: { id?: number } & Record<string, unknown> = {},
	) {
		this.highestId = Math.max(this.highestId, id);
		const record = iocRecord(id, value, overrides);
		this.iocs.push(record);
		return record;
	}

	private where(test: (ioc: IocRecord) => unknown, limit = Infinity) {
		return this.iocs.filter(test).reverse().slice(0, limit);
	}

	/** Keyed by id, with the export's own names and forms. */
	fullExport() {
		const rows = this.iocs.toReversed().map((ioc) => {
			const { ioc_type, threat_type, malware, malware_alias, malware_printable } = ioc;
			const { confidence_level, is_compromised, reference, reporter } = ioc;
			const row = {
				...{ ioc_value: ioc.ioc, ioc_type, threat_type, malware, malware_alias, malware_printable },
				first_seen_utc: ioc.first_seen.slice(0, 19),
				last_seen_utc: (ioc.last_seen as string | null)?.slice(0, 19) ?? null,
				...{
					confidence_level,
					is_compromised,
					reference,
					tags: ioc.tags?.join() ?? null,
					anonymous: 0,
					reporter,
				},
			};
			return [ioc.id, [row]];
		});
		return zipOf([['full.json', JSON.stringify(Object.fromEntries(rows), null, 4)]]);
	}

	answer(body: Record<string, unknown>): Reply {
		const { days = 3, limit = 100, id } = body;
		const [term, hash, tag, malware] = [body.search_term, body.hash, body.tag, body.malware].map(
			(value) => String(value ?? '').toLowerCase(),
		);
		switch (body.query) {
			case 'get_iocs': {
				if (typeof days !== 'number' || days < 1 || days > 7) return says('illegal_days');
				const since = stamp(Date.now() - days * DAY);
				return listOf(this.where((ioc) => ioc.first_seen >= since));
			}
			case 'ioc': {
				if (typeof id !== 'number') return says('illegal_ioc_id');
				const [found] = this.where((ioc) => ioc.id === String(id));
				const credits = [{ credits_from: null, credits_amount: '5' }];
				return found
					? json({ comment: 'Seen in the sandbox', ...found, credits, malware_samples: [] })
					: says('unknown_ioc_id');
			}
			case 'search_ioc':
				if (term.length < 3) return says('illegal_search_term', 'That term is too short');
				return listOf(
					this.where(({ ioc }) =>
						body.exact_match === true
							? ioc.toLowerCase() === term
							: ioc.toLowerCase().includes(term),
					),
				);
			case 'search_hash':
				if (!/^([\da-f]{32}){1,2}$/.test(hash)) return says('illegl_hash');
				return listOf(this.where((ioc) => this.samples.get(hash)?.includes(ioc.id)));
			case 'taginfo':
				return listOf(
					this.where((ioc) => ioc.tags?.some((name) => name.toLowerCase() === tag), Number(limit)),
				);
			case 'malwareinfo':
				if (!(malware in FAMILIES) || Number(limit) > 1000) return html(502);
				return listOf(this.where((ioc) => ioc.malware === malware, Number(limit)));
			case 'get_label':
				return listOf(
					Object.entries(FAMILIES)
						.map(([label, family]) => ({ malware: label, ...family }))
						.filter((family) => Object.values(family).join().toLowerCase().includes(malware))
						.filter((family) => family.malware.startsWith(String(body.platform ?? ''))),
				);
			case 'malware_list':
				return ok(FAMILIES);
			case 'types':
				return ok(
					Object.fromEntries(
						TYPE_PAIRS.map(([threat, type], at) => [
							at + 1,
							{ ioc_type: type, fk_threat_type: threat, description: `A ${type} for ${threat}` },
						]),
					),
				);
			case 'tag_list': {
				const entry = {
					first_seen: '2026-03-08 02:30:00',
					last_seen: '2026-04-01 10:00:00',
					color: '#336699',
				};
				return ok(
					Object.fromEntries(
						['', ...this.iocs.flatMap((ioc) => ioc.tags ?? [])].map((name) => [name, entry]),
					),
				);
			}
			case 'submit_ioc':
				return this.submit(body);
			default:
				return says('unknown_operation');
		}
	}

	private submit(submission: Record<string, unknown>) {
		const { threat_type, ioc_type, malware, iocs, confidence_level } = submission;
		const { is_compromised = false, reference = null, tags = null, comment = null } = submission;
		if (!TYPE_PAIRS.some(([threat, type]) => threat === threat_type && type === ioc_type))
			return says('illegal_ioc_type');
		if (!(String(malware) in FAMILIES)) return says('illegal_malware');
		const family = FAMILIES[malware as keyof typeof FAMILIES];
		const sent = {
			...{
				threat_type,
				ioc_type,
				malware,
				...family,
				confidence_level,
				is_compromised,
				reference,
				tags,
				comment,
			},
			malware_malpedia: `https://catalog.example/details/${malware}`,
			first_seen: stamp(Date.now()),
			reporter: submission.anonymous ? 'anonymous' : 'sandbox',
		};
		const receipt = { ok: [] as string[], ignored: [] as string[], duplicated: [] as string[] };
		for (const value of iocs as string[]) {
			if (this.iocs.some(({ ioc }) => ioc === value)) receipt.duplicated.push(value);
			else if (value.includes('popular')) receipt.ignored.push(value);
			else receipt.ok.push(this.add(value, sent).ioc);
		}
		return ok({ ...receipt, reward: receipt.ok.length > 0 ? 5 : 0 });
	}
}
