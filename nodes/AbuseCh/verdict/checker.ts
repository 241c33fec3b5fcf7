import type { Client } from '../../shared/api/client';
import { sha256 } from '../../shared/base/digest';
import { asFailure, Failure, rethrowWith } from '../../shared/base/failure';
import { memoized } from '../../shared/base/memoized';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { unwrapLink } from '../../shared/indicators/extract/rewrittenLinks';
import type { Allowlist } from '../../shared/indicators/match/allowlist';
import { spellingsOf } from '../../shared/indicators/match/iocIndex';
import type { Indicator } from '../../shared/indicators/parse/classify';
import type { FalsePositiveIndex } from '../../shared/policy/falsePositives';
import { Policy, type PolicyRules } from '../../shared/policy/policy';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { FullExport } from '../../shared/services/threatFox/fullExport';
import { assess, combine, unasked, type Assessment } from './assessment';
import type { LookupBudget } from './budget';
import type { EvidenceSource, Finder, LocalList, SearchIn } from './evidence';
import { Judge, type Finding } from './judge';
import { report, type Report } from './report';
import { EVIDENCE_SOURCES } from './sources/table';
import { threatFoxEvidence } from './sources/threatFox';

export interface CheckSettings extends PolicyRules {
	/** The keys of the evidence sources. */
	services: string[];
	searchIn: SearchIn;
	checkFalsePositives: boolean;
	matchSubdomains: boolean;
}

interface OpenSource {
	source: EvidenceSource;
	/** Its requests have slots of their own, and a failure among them stops no other service's. */
	client: Client;
	find: Finder;
}

/** Without the false-positive list, a hit still stands, and `failure` says why it is missing. */
interface Judging {
	judgeOf: (source: EvidenceSource) => Judge;
	policy: Policy;
	failure?: Failure;
}

/** Asks the services about indicators. One serves all items of a run that have the same settings. */
export class Checker {
	private readonly sources: EvidenceSource[];
	private readonly services: OpenSource[];
	/** Without the false-positive list, which is fetched only once something is asked. */
	private readonly policy: Policy;
	private judging?: Promise<Judging>;

	constructor(
		private readonly client: Client,
		private readonly settings: CheckSettings,
	) {
		this.policy = new Policy(settings, client.credential);
		this.sources = EVIDENCE_SOURCES.filter(({ key }) => settings.services.includes(key));
		this.services = this.sources.map((source) => {
			const own = client.through(client.session.branch(source));
			return { source, client: own, find: source.open(own, settings.searchIn) };
		});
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
		return this.policy.exemptionOf(indicator) !== undefined;
	}

	/** Rejects when a service failed and no other lists the indicator. */
	async check({ indicator, foundIn }: Occurrence, budget?: LookupBudget): Promise<Report> {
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
		return report(indicator, assessment, this.sources, { foundIn, target: leadsTo });
	}

	private async assess(indicator: Indicator, budget?: LookupBudget): Promise<Assessment> {
		if (this.isPrivate(indicator)) return unasked(indicator, 'private');
		const asked = this.services.filter(({ source }) =>
			source.canCheck(indicator, this.settings.searchIn),
		);
		if (asked.length === 0) return unasked(indicator, 'incomplete', 'unsupported');
		const isSent = asked.some(
			({ source }) => this.settings.searchIn === 'service' || !source.download,
		);
		if (isSent && budget?.allows(indicator) === false)
			return unasked(indicator, 'incomplete', 'over_budget');

		const { judgeOf, policy, failure } = await this.startJudging();
		const spellingsToSend = (): string[] | undefined =>
			budget?.allowsWholeUrl(indicator)
				? spellingsOf(indicator.value, policy.isShared(indicator)).filter(
						(url) => !policy.ownNetworks.isNamedIn(url),
					)
				: undefined;
		const answers = await Promise.allSettled(
			asked.map(({ find }) => find(indicator, spellingsToSend)),
		);
		const findings: Finding[] = [];
		const failures: Assessment['failures'] = failure ? [{ failure }] : [];
		for (const [at, answer] of answers.entries()) {
			const { source } = asked[at];
			const finding =
				answer.status === 'fulfilled'
					? judgeOf(source).weigh(indicator, answer.value)
					: asFailure(answer.reason);
			if (finding instanceof Failure) failures.push({ source, failure: finding });
			else findings.push(finding);
		}
		return assess(indicator, findings, failures, policy.falsePositives);
	}

	/** On the first indicator that may be sent. */
	startJudging(): Promise<Judging> {
		const { client, settings } = this;
		const judging = (falsePositives?: FalsePositiveIndex, failure?: Failure): Judging => {
			const policy = new Policy(settings, client.credential, falsePositives);
			const judgeOf = memoized(
				(source: EvidenceSource) => new Judge(source, policy, settings.matchSubdomains),
			);
			return { judgeOf, policy, failure };
		};
		return (this.judging ??= this.falsePositives().then(judging, (error) =>
			judging(undefined, asFailure(error)),
		));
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
	const { minConfidence, maxAgeDays, includePopular, includeCompromisedSites } = settings;
	const allowed = idOf.get(allowlist) ?? sha256(JSON.stringify(allowlist));
	idOf.set(allowlist, allowed);
	const key = [
		services,
		searchIn,
		checkFalsePositives,
		allowed,
		minConfidence,
		maxAgeDays,
		includePopular,
		includeCompromisedSites,
		settings.matchSubdomains,
	];
	return client.session.share(`checker ${key.join(' ')}`, () =>
		Promise.resolve(new Checker(client, settings)),
	);
}
