import type { Client } from '../../../shared/api/client';
import { asFailure, Failure } from '../../../shared/base/failure';
import { sha256Of } from '../../../shared/base/sample';
import { mapConcurrently } from '../../../shared/base/turns';
import { isRewritten, unwrapLink } from '../../../shared/indicators/extract/rewrittenLinks';
import { keyOf } from '../../../shared/indicators/match/iocIndex';
import { hostOf, subjectOf } from '../../../shared/indicators/match/iocValue';
import { classify, type Indicator } from '../../../shared/indicators/parse/classify';
import { registrableDomain } from '../../../shared/indicators/parse/publicSuffix';
import { isPopular, isPopularHost } from '../../../shared/policy/popularHosts';
import type { Payload, Url } from '../../../shared/services/urlhaus/records';
import type { UncheckedReason } from '../../verdict/assessment';
import { LookupBudget } from '../../verdict/budget';
import { Checker, type CheckOptions } from '../../verdict/checker';
import type { EvidenceSource, Hit } from '../../verdict/evidence';
import type { Report } from '../../verdict/report';
import { malwareBazaarEvidence } from '../../verdict/sources/malwareBazaar';
import { EVIDENCE_SOURCES } from '../../verdict/sources/table';
import { threatFoxEvidence } from '../../verdict/sources/threatFox';
import { urlhausEvidence } from '../../verdict/sources/urlhaus';
import { yaraifyEvidence } from '../../verdict/sources/yaraify';
import { Dossier, type FileRecord, type Records, type Via } from './dossier';
import { filesContacting, filesServedBy, urlsServing } from './steps';

/** What a verdict on one host takes: two searches of ThreatFox and one of URLhaus. */
const REQUESTS_PER_HOST = 3;
/** URLhaus gives no more for one host or file. */
const MAX_URLS_GIVEN = 100;

const OVER_BUDGET = 'over_budget';
const isOverBudget = ({ details }: Failure): boolean => details.code === OVER_BUDGET;

const REFUSAL = new Failure(
	'input',
	"'Max Requests' is too low for this indicator",
	'The requests ran out before every service had answered. Raise it under Options.',
	{ code: OVER_BUDGET, parameter: 'options.maxRequests' },
);

/** Why a record is neither shown nor followed. */
export type Exclusion = 'popular' | 'private' | 'false_positive';

export type Gap = UncheckedReason | 'failed';

export interface Investigated {
	verdict: Report;
	/** The value that was investigated: the one given, or where that rewritten link leads. */
	subject: Indicator;
	records: Records;
	/** The steps that failed or were not taken. */
	unchecked: Array<{ name: string; reason: Gap }>;
	failures: Failure[];
	excluded: Map<string, Exclusion>;
}

interface Step {
	/** Its record's place among those of its service. */
	rank: number;
	via: Via;
	files: () => Promise<FileRecord[]>;
}

function hitsOf<R, Details>(
	{ findings }: Report,
	source: EvidenceSource<R, Details>,
): Array<Hit<R>> {
	const { listed = [], related = [] } = findings.find((own) => own.source === source) ?? {};
	return [...listed, ...related] as Array<Hit<R>>;
}

/** The verdict on a link also holds the records of the other sites that it names. */
function isOnSite(found: string, host: string): boolean {
	const other = hostOf(found) ?? host;
	return (registrableDomain(other) ?? other) === (registrableDomain(host) ?? host);
}

function viaHost(subject: Indicator, found: string): Via {
	const { value, host } = subject;
	const indicator = classify(found.trim());
	if (indicator && keyOf(indicator) === keyOf(subject)) return { value, relation: 'itself' };
	return { value, relation: hostOf(found) === host ? 'same_host' : 'related_domain' };
}

/** Takes Look Up's verdict on one indicator, and goes one step from the records behind it. */
export class Investigation {
	private readonly checker: Checker;
	private readonly layers: LookupBudget;
	private readonly dossier = new Dossier();
	private readonly unchecked = new Map<string, Gap>();
	private readonly failures = new Map<string, Failure>();
	private readonly excluded = new Map<string, Exclusion>();

	constructor(client: Client, options: Omit<CheckOptions, 'searchIn'>, requests: number) {
		const limited = client.through(client.session.limitedTo({ requests, refusal: REFUSAL }));
		const services = EVIDENCE_SOURCES.map(({ key }) => key);
		this.checker = new Checker(limited, services, { ...options, searchIn: 'service' });
		// A link can carry any number of hosts. One request is the false-positive list's.
		this.layers = new LookupBudget(Math.floor((requests - 1) / REQUESTS_PER_HOST));
	}

	async of(indicator: Indicator): Promise<Investigated> {
		const verdict = await this.check(indicator);
		const { layers, target = indicator } = unwrapLink(indicator);
		const decisive = layers.find(({ value }) => value === verdict.subject) ?? indicator;
		// What else a gateway has on record says nothing about one link through it.
		const subject = isRewritten(decisive) && !verdict.result.found ? target : decisive;
		const own = subject === indicator ? verdict : await this.check(subject);
		await (subject.host ? this.fromHost(subject, own) : this.fromFile(subject.value, own));
		return {
			verdict,
			subject,
			records: this.dossier.records,
			unchecked: [...this.unchecked].map(([name, reason]) => ({ name, reason })),
			failures: [...this.failures.values()],
			excluded: this.excluded,
		};
	}

	/** Rejects when a service failed and no other lists the indicator. */
	private async check(indicator: Indicator, layers = this.layers): Promise<Report> {
		const report = await this.checker.check({ indicator, foundIn: [] }, layers);
		for (const failure of report.failures) this.noteFailure(indicator.value, failure);
		if (report.unchecked) this.unchecked.set(indicator.value, report.unchecked.reason);
		return report;
	}

	private async fromFile(hash: string, report: Report): Promise<void> {
		await this.gatherFile(hash, report);
		// Not every service takes every kind of hash, but all take SHA256.
		const sha256 = this.dossier.records.samples.at(0)?.sha256_hash;
		if (!sha256 || sha256 === hash) return;
		const indicator: Indicator = { type: 'sha256', value: sha256 };
		const second = await this.check(indicator, new LookupBudget(1)).catch(asFailure);
		if (!(second instanceof Failure)) await this.gatherFile(sha256, second);
		else if (report.result.found || isOverBudget(second)) this.noteFailure(sha256, second);
		else throw second;
	}

	private async gatherFile(hash: string, report: Report): Promise<void> {
		const { checker, dossier } = this;
		const via = (relation: Via['relation']): Via => ({ value: hash, relation });
		for (const { record } of hitsOf(report, malwareBazaarEvidence))
			dossier.addSample(record, via('itself'));
		for (const { record } of hitsOf(report, urlhausEvidence)) {
			dossier.addPayload(record as Payload, via('itself'));
			// The verdict has had this answer, so nothing is sent.
			for (const url of await urlsServing(checker.clientFor(urlhausEvidence), hash))
				if (this.mayShow(url.url, url.date_added)) dossier.addUrl(url, via('serves'));
			this.noteCut(hash, report);
		}
		for (const { record: scan, link } of hitsOf(report, yaraifyEvidence)) {
			const sha256 = sha256Of(scan.sha256_hash);
			if (sha256 && link) dossier.addFile({ ...scan, sha256_hash: sha256, link }, via('itself'));
			dossier.addScan(scan, hash);
		}
		for (const { record: ioc } of hitsOf(report, threatFoxEvidence)) {
			const isHash = ioc.ioc_type?.endsWith('_hash');
			if (this.mayShow(ioc.ioc)) dossier.addIoc(ioc, via(isHash ? 'itself' : 'contacted_by'));
		}
	}

	private async fromHost(subject: Indicator, report: Report): Promise<void> {
		const { checker, dossier } = this;
		const { host = '' } = subject;
		const steps: Step[] = [];
		const admitted = <R>(hits: Array<Hit<R>>): Array<Hit<R> & { via: Via }> =>
			hits
				.filter(({ values: [value] }) => isOnSite(value, host) && this.mayShow(value))
				.map((hit) => ({ ...hit, via: viaHost(subject, hit.values[0]) }));
		const urls = hitsOf(report, urlhausEvidence) as Array<Hit<Url>>;
		for (const [rank, { record: url, via }] of admitted(urls).entries()) {
			dossier.addUrl(url, via);
			const files = (): Promise<FileRecord[]> =>
				filesServedBy(checker.clientFor(urlhausEvidence), url);
			steps.push({ rank, files, via: { value: url.url, relation: 'served_by' } });
		}
		const iocs = hitsOf(report, threatFoxEvidence);
		const listed = report.result.found ? report.hits.map(({ record }) => record) : [];
		for (const [rank, { record: ioc, via }] of admitted(iocs).entries()) {
			dossier.addIoc(ioc, via);
			// Another name under the same domain is a step away already, unless it lists the value.
			if (via.relation === 'related_domain' && !listed.includes(ioc)) continue;
			const files = (): Promise<FileRecord[]> =>
				filesContacting(checker.clientFor(threatFoxEvidence), ioc);
			steps.push({ rank, files, via: { value: ioc.ioc, relation: 'contacts' } });
		}
		if (!isPopularHost(host)) this.noteCut(host, report);
		// Where the requests do not last, each service has had its listed and its newest records followed.
		await this.follow(steps.toSorted((a, b) => a.rank - b.rank));
	}

	private async follow(steps: Step[]): Promise<void> {
		const answers = await mapConcurrently(steps, ({ files }) => files().catch(asFailure));
		for (const [at, files] of answers.entries()) {
			const { via } = steps[at];
			if (files instanceof Failure) this.noteFailure(via.value, files);
			else
				for (const file of files)
					if (this.mayShow(file.sha256_hash, file.first_seen)) this.dossier.addFile(file, via);
		}
	}

	/**
	 * The verdict has cancelled the false positives among its own records. What a step finds comes with
	 * its first sighting, since one service may tie a record to a file that another has removed.
	 */
	private mayShow(value: string, firstSeen: string | null = null): boolean {
		const { policy } = this.checker;
		const subject = subjectOf(value);
		const isRemovedBy = ({ name }: EvidenceSource): unknown =>
			policy.falsePositives?.cancelling(name, subject, firstSeen);
		if (policy.exemptionOf(subject)) this.excluded.set(value, 'private');
		else if (policy.isShared(subject) && isPopular(subject)) this.excluded.set(value, 'popular');
		else if (EVIDENCE_SOURCES.some(isRemovedBy)) this.excluded.set(value, 'false_positive');
		return !this.excluded.has(value);
	}

	private noteFailure(name: string, failure: Failure): void {
		if (this.unchecked.get(name) !== 'failed')
			this.unchecked.set(name, isOverBudget(failure) ? 'over_budget' : 'failed');
		if (!isOverBudget(failure)) this.failures.set(failure.message, failure);
	}

	private noteCut(name: string, { findings }: Report): void {
		const count = findings.find(({ source }) => source === urlhausEvidence)?.details;
		if (Number(count) > MAX_URLS_GIVEN && !this.unchecked.has(name))
			this.unchecked.set(name, 'too_large');
	}
}
