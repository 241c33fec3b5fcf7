import type { IDataObject } from 'n8n-workflow';

import { asRecords, asText, pick, simplify } from '../../../shared/base/records';
import { SAMPLE_KEYS, type SampleFields } from '../../../shared/base/sample';
import { defangText } from '../../../shared/indicators/parse/defangText';
import type { Facts } from '../../../shared/policy/policy';
import type { Sample } from '../../../shared/services/malwareBazaar/records';
import { IOC_VIEW, type Ioc } from '../../../shared/services/threatFox/ioc';
import { URL_VIEW, type Payload, type Url } from '../../../shared/services/urlhaus/records';
import type { Scan } from '../../../shared/services/yaraify/records/scan';
import { isPublic } from '../../../shared/services/yaraify/records/scanSummary';
import { vendorVerdicts, type VendorVerdict } from './vendors';

/** The value that led to a record, and how the record stands to it. */
export type Via = {
	value: string;
	relation:
		| 'itself'
		| 'same_host'
		| 'related_domain'
		| 'served_by'
		| 'serves'
		| 'contacted_by'
		| 'contacts'
		| 'describes';
};

type Found<T> = Array<T & { via: Via }>;
type Texts<Key extends string> = Record<Key, string | null>;

export type Records = {
	samples: Found<SampleFields & Texts<'last_seen'>>;
	urls: Found<Pick<Url, 'url' | 'url_status' | 'date_added' | 'last_online' | 'tags' | 'link'>>;
	iocs: Found<Facts & Pick<Ioc, 'ioc' | 'malware' | 'malware_printable' | 'link'>>;
	rules: Found<{ name: string; type: 'yara' | 'clamav' } & Texts<'author' | 'description'>>;
	vendors: Found<VendorVerdict>;
	references: Found<{ reference: string; defanged: string }>;
};

/** What any service has on a file. */
export type FileRecord = IDataObject & Pick<SampleFields, 'sha256_hash' | 'first_seen' | 'link'>;

const NO_SAMPLE = Object.fromEntries([...SAMPLE_KEYS, 'last_seen'].map((key) => [key, null]));

/** What an investigation has found, each record once and in the order found. */
export class Dossier {
	private readonly byKey = new Map<string, { kind: keyof Records; record: IDataObject }>();
	private readonly nonPublicRules = new Set<string>();

	get records(): Records {
		const all: Records = {
			samples: [],
			urls: [],
			iocs: [],
			rules: [],
			vendors: [],
			references: [],
		};
		for (const { kind, record } of this.byKey.values()) (all[kind] as IDataObject[]).push(record);
		// One service may name a rule that the other keeps to itself.
		return { ...all, rules: all.rules.filter(({ name }) => !this.nonPublicRules.has(name)) };
	}

	addIoc(ioc: Ioc, via: Via): void {
		this.add('iocs', ioc.id, { ...simplify(ioc, IOC_VIEW), last_seen: ioc.last_seen }, via);
		this.addReference(ioc.reference, ioc.ioc);
	}

	addUrl(url: Url, via: Via): void {
		this.add('urls', url.id, { ...simplify(url, URL_VIEW), last_online: url.last_online }, via);
	}

	addFile(file: FileRecord, via: Via): void {
		const fields = { ...NO_SAMPLE, tags: [], ...pick(file, Object.keys(NO_SAMPLE)) };
		this.add('samples', file.sha256_hash, fields, via);
	}

	addSample(sample: Sample, via: Via): void {
		const { sha256_hash: hash, intelligence } = sample;
		this.addFile(sample, via);
		for (const rule of asRecords(sample.yara_rules)) this.addRule('yara', rule, hash);
		this.addSignatures(intelligence?.clamav, hash);
		for (const verdict of vendorVerdicts(sample.vendor_intel)) this.addVendor(verdict, hash);
		for (const { value } of asRecords(sample.file_information)) this.addReference(value, hash);
	}

	addPayload(payload: Payload, via: Via): void {
		this.addFile(payload, via);
		const { result, link } = payload.virustotal ?? {};
		const [score, reference] = [asText(result), asText(link)];
		const verdict = { vendor: 'VirusTotal', verdict: null, malware: null, score, reference };
		if (score) this.addVendor(verdict, payload.sha256_hash);
	}

	addScan(scan: Scan, hash: string): void {
		for (const rule of scan.yara_match_details ?? []) this.addRule('yara', rule, hash);
		this.addSignatures(scan.clamav_matches, hash);
	}

	private addSignatures(names: unknown, hash: string): void {
		for (const name of [names].flat()) this.addRule('clamav', { rule_name: asText(name) }, hash);
	}

	private addRule(type: 'yara' | 'clamav', rule: IDataObject, hash: string): void {
		const name = asText(rule.rule_name);
		if (!name) return;
		if (!isPublic({ tlp: asText(rule.tlp) })) this.nonPublicRules.add(name);
		const about = { author: asText(rule.author), description: asText(rule.description) };
		this.add('rules', `${type} ${name}`, { name, type, ...about }, describes(hash));
	}

	private addVendor(verdict: VendorVerdict, hash: string): void {
		// A sandbox that ran the file several times repeats itself but for the link.
		const key = JSON.stringify({ ...verdict, reference: hash });
		this.add('vendors', key, verdict, describes(hash));
		this.addReference(verdict.reference, hash);
	}

	private addReference(text: unknown, subject: string): void {
		const reference = asText(text)?.trim() ?? '';
		if (!/^https?:\/\//i.test(reference)) return;
		const fields = { reference, defanged: defangText(reference) };
		this.add('references', reference, fields, describes(subject));
	}

	/** Of a record that is known already, only the gaps are filled, and the earliest sighting is kept. */
	private add(kind: keyof Records, key: string, fields: IDataObject, via: Via): void {
		const record = this.byKey.get(`${kind} ${key}`)?.record ?? { ...fields, via };
		for (const [name, value] of Object.entries(fields)) {
			const known = record[name];
			const isEarlier = name === 'first_seen' && (asText(value) ?? '~') < (asText(known) ?? '');
			if (known === null || isEarlier || (Array.isArray(known) && known.length === 0))
				record[name] = value;
		}
		this.byKey.set(`${kind} ${key}`, { kind, record });
	}
}

function describes(value: string): Via {
	return { value, relation: 'describes' };
}
