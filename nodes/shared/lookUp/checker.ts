import type { Client } from '../api/client';
import { sha256 } from '../base/digest';
import { asFailure, Failure, rethrowWith } from '../base/failure';
import type { Occurrence } from '../indicators/extract/occurrences';
import { unwrapLink } from '../indicators/extract/rewrittenLinks';
import type { Allowlist } from '../indicators/match/allowlist';
import type { FalsePositiveIndex } from '../indicators/match/falsePositives';
import { isPrivateHost } from '../indicators/match/hostSet';
import type { Indicator } from '../indicators/parse/classify';
import { falsePositiveCheck } from '../services/hunting/queries';
import { EVIDENCE_SOURCES } from '../services/registry';
import { threatFoxEvidence } from '../services/threatFox/evidence';
import { FullExport } from '../services/threatFox/fullExport';
import { assess, combine, unasked, type Assessment } from '../verdict/assessment';
import type { EvidenceSource, Finder, LocalList, SearchIn } from '../verdict/evidence';
import { Judge, type Rules } from '../verdict/judge';
import { report, type Report } from '../verdict/report';
import { Budget } from './budget';

export interface CheckSettings extends Rules {
	/** The keys of the evidence sources. */
	services: string[];
	searchIn: SearchIn;
	checkFalsePositives: boolean;
	allowlist: Allowlist;
}

interface Service {
	source: EvidenceSource;
	/** Its requests have slots of their own, and a failure among them stops no other service's. */
	client: Client;
	find: Finder;
}

/** Asks the services about indicators. One serves all items of a run that have the same settings. */
export class Checker {
	private readonly services: Service[];
	private judging?: Promise<{
		judges: Judge[];
		falsePositives?: FalsePositiveIndex;
		failure?: Failure;
	}>;

	constructor(
		private readonly client: Client,
		private readonly settings: CheckSettings,
	) {
		this.services = EVIDENCE_SOURCES.filter(({ key }) => settings.services.includes(key)).map(
			(source) => {
				const own = client.through(client.session.branch(source));
				return { source, client: own, find: source.open(own, settings.searchIn) };
			},
		);
	}

	/** The downloaded lists that are searched. Without one of them there is no answer. */
	async localLists(): Promise<LocalList[]> {
		const { failure } = await this.startJudging();
		if (failure) throw failure;
		const { searchIn } = this.settings;
		return await Promise.all(
			this.services.flatMap(({ source, client }) => source.download?.(client, searchIn) ?? []),
		);
	}

	isPrivate(indicator: Indicator): boolean {
		const { host } = indicator;
		return (host !== undefined && isPrivateHost(host)) || this.settings.allowlist.has(indicator);
	}

	/** Rejects when a service failed and no other lists the indicator. */
	async check({ indicator, foundIn }: Occurrence, budget = new Budget(Infinity)): Promise<Report> {
		const { layers, target } = unwrapLink(indicator);
		// The outer link too, since anyone can write one that only looks rewritten.
		const assessment = await (target
			? Promise.all(layers.toReversed().map((layer) => this.assess(layer, budget))).then(combine)
			: this.assess(indicator, budget));
		const { verdict, subject, failures } = assessment;
		if (verdict !== 'listed' && failures.length > 0)
			rethrowWith({ indicator: indicator.value })(failures[0].failure);
		// A phishing page often names its victim's real site in its query, as a last layer.
		const leadsTo = verdict === 'listed' && subject !== indicator ? subject : target;
		const sources = this.services.map(({ source }) => source);
		return report(indicator, assessment, sources, { foundIn, target: leadsTo });
	}

	private async assess(indicator: Indicator, budget: Budget): Promise<Assessment> {
		if (this.isPrivate(indicator)) return unasked(indicator, 'private');
		const canCheck = ({ source }: Service): boolean =>
			source.canCheck(indicator, this.settings.searchIn);
		if (!this.services.some(canCheck)) return unasked(indicator, 'incomplete', 'unsupported');
		if (!budget.allows(indicator)) return unasked(indicator, 'incomplete', 'over_budget');

		const { judges, falsePositives, failure } = await this.startJudging();
		const failures: Assessment['failures'] = failure ? [{ failure }] : [];
		const findings = this.services.flatMap((service, at) =>
			canCheck(service)
				? service
						.find(indicator, () => budget.allowsWholeUrl(indicator))
						.then((evidence) => judges[at].weigh(indicator, evidence))
						.catch(
							(error) => void failures.push({ source: service.source, failure: asFailure(error) }),
						)
				: [],
		);
		const answered = (await Promise.all(findings)).filter((finding) => finding !== undefined);
		return assess(indicator, answered, failures, falsePositives);
	}

	/** On the first indicator that may be sent. */
	private startJudging(): NonNullable<Checker['judging']> {
		return (this.judging ??= this.falsePositives()
			.catch(asFailure)
			.then((fetched) => {
				const [failure, falsePositives] =
					fetched instanceof Failure ? [fetched] : [undefined, fetched];
				const judges = this.services.map(
					({ source }) => new Judge(source, this.settings, falsePositives),
				);
				return { judges, falsePositives, failure };
			}));
	}

	private async falsePositives(): Promise<FalsePositiveIndex | undefined> {
		const { checkFalsePositives, searchIn } = this.settings;
		if (!checkFalsePositives) return undefined;
		const { client } = this.services.find(({ source }) => source === threatFoxEvidence) ?? {};
		// The export comes with a list that outlasts an outage as it does.
		return searchIn === 'fullExport' && client
			? await (await FullExport.current(client)).falsePositives(client)
			: await falsePositiveCheck(this.client);
	}
}

const idOf = new WeakMap<Allowlist, string>();

/** Parameters may differ from item to item, so a run has a checker for each set of values. */
export function checkerFor(client: Client, settings: CheckSettings): Promise<Checker> {
	const { services, searchIn, checkFalsePositives, allowlist } = settings;
	const { minConfidence, maxAgeDays, matchSubdomains } = settings;
	const allowed = idOf.get(allowlist) ?? sha256(JSON.stringify(allowlist));
	idOf.set(allowlist, allowed);
	const key = [
		services,
		searchIn,
		checkFalsePositives,
		allowed,
		minConfidence,
		maxAgeDays,
		matchSubdomains,
	];
	return client.session.share(`checker ${key.join(' ')}`, () =>
		Promise.resolve(new Checker(client, settings)),
	);
}
