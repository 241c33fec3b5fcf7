import { hashOf, HOUR, SAMPLE, SIMILARITY, stamp } from './records';
import { bytes, ok, says, type Reply } from './replies';
import { zipOf } from './zip';

export const CERTIFICATE = {
	subject_cn: 'Paper Kite & Sons Ltd',
	issuer_cn: 'Sandbox Signing CA',
	serial_number: '0a1b2c3d',
	thumbprint: '6f'.repeat(32),
	thumbprint_algorithm: 'SHA256',
	valid_from: '2026-01-01T00:00:00Z',
	valid_to: '2027-01-01T00:00:00Z',
	cscb_listed: true,
	cscb_reason: 'PaperKite',
};

function sampleRecord(content: Buffer, overrides: Record<string, unknown>) {
	return {
		sha256_hash: hashOf('sha256', content),
		sha1_hash: hashOf('sha1', content),
		md5_hash: hashOf('md5', content),
		first_seen: stamp(Date.now()).slice(0, 19),
		last_seen: null,
		file_name: 'invoice.exe',
		file_size: content.length,
		file_type_mime: 'application/x-dosexec',
		file_type: 'exe',
		reporter: 'sandbox',
		anonymous: 0,
		signature: 'PaperKite' as string | null,
		...SIMILARITY,
		tags: ['exe', 'PaperKite'] as string[] | null,
		code_sign: [CERTIFICATE],
		yara_rules: [{ rule_name: 'win_paperkite', author: 'Sandbox' }],
		intelligence: { clamav: ['Win.Trojan.PaperKite-1'], downloads: '3', uploads: '1', mail: null },
		...overrides,
	};
}
type Sample = ReturnType<typeof sampleRecord>;

type Search = [field: string, miss: string, valuesOf: (sample: Sample) => unknown];

const certificates = (field: keyof typeof CERTIFICATE): Search => [
	field,
	'no_results',
	({ code_sign }) => code_sign.map((certificate) => certificate[field]),
];

const SEARCHES: Record<string, Search> = {
	get_info: [
		'hash',
		'hash_not_found',
		(sample) => [sample.md5_hash, sample.sha1_hash, sample.sha256_hash],
	],
	get_taginfo: ['tag', 'tag_not_found', ({ tags }) => tags],
	get_siginfo: ['signature', 'signature_not_found', ({ signature }) => signature],
	get_file_type: ['file_type', 'no_results', ({ file_type }) => file_type],
	get_clamavinfo: ['clamav', 'clamav_not_found', ({ intelligence }) => intelligence.clamav],
	get_yarainfo: [
		'yara_rule',
		'yara_not_found',
		({ yara_rules }) => yara_rules.map((rule) => rule.rule_name),
	],
	get_issuerinfo: certificates('issuer_cn'),
	get_subjectinfo: certificates('subject_cn'),
	get_certificate: certificates('serial_number'),
	...Object.fromEntries(
		Object.keys(SIMILARITY).map((field): [string, Search] => [
			`get_${field}`,
			[field, 'no_results', (sample) => sample[field as keyof typeof SIMILARITY]],
		]),
	),
};

export class BazaarService {
	/** Newest first. */
	samples: Array<{ content: Buffer; record: Sample }> = [];

	constructor() {
		this.add(SAMPLE, { first_seen: stamp(Date.now() - HOUR / 2).slice(0, 19) });
	}

	add(content: Buffer | string, overrides: Record<string, unknown> = {}) {
		const record = sampleRecord(Buffer.from(content), overrides);
		this.samples.unshift({ content: Buffer.from(content), record });
		return record;
	}

	async answer(form: Record<string, string>): Promise<Reply> {
		const records = this.samples.map(({ record }) => record);
		if (form.query === 'get_cscb')
			return ok([{ time_stamp: '2026-03-08 02:30:00', ...CERTIFICATE }]);
		if (form.query === 'get_recent') {
			if (form.selector === '100') return ok(records.slice(0, 100));
			if (form.selector !== 'time') return says('unknown_selector');
			const lastHour = records.filter(({ first_seen }) => first_seen >= stamp(Date.now() - HOUR));
			return lastHour.length > 0 ? ok(lastHour) : says('no_results');
		}
		if (form.query === 'get_file') {
			const sample = this.samples.find(({ record }) => record.sha256_hash === form.sha256_hash);
			return sample
				? bytes(await zipOf([['sample.exe', sample.content]], 'infected'))
				: says('file_not_found');
		}
		if (!SEARCHES[form.query]) return says('unknown_query');
		const [field, miss, valuesOf] = SEARCHES[form.query];
		if (!form[field]) return says(`no_${field}_provided`);
		const matching = records.filter((sample) => [valuesOf(sample)].flat().includes(form[field]));
		return matching.length > 0 ? ok(matching.slice(0, Number(form.limit ?? 100))) : says(miss);
	}
}
