import type { Client } from '../../shared/api/client';
import { sha256 } from '../../shared/base/digest';
import { asFailure, Failure, rethrowWith } from '../../shared/base/failure';
import { memoized, perObject } from '../../shared/base/memoized';
import { joinCaveats } from '../../shared/base/records';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { unwrapLink } from '../../shared/indicators/extract/rewrittenLinks';
import type { Allowlist } from '../../shared/indicators/match/allowlist';
import { spellingsOf } from '../../shared/indicators/match/iocIndex';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { Policy, type PolicyRules } from '../../shared/policy/policy';
import { falsePositiveCheck, type FalsePositiveCheck } from '../../shared/services/hunting/queries';
import { assess, combine, unasked, type Assessment } from './assessment';
import type { LookupBudget } from './budget';
import { connectionOf } from './direction';
import type { EvidenceSource, Finder, LocalList, SearchIn } from './evidence';
import { Judge, type Finding } from './judge';
import { report, type Report } from './report';
import { EVIDENCE_SOURCES } from './sources/table';

export interface CheckSettings extends PolicyRules {
	/** The keys of the evidence sources. */
	services: string[];
	searchIn: SearchIn;
	checkFalsePositives: boolean;
	matchSubdomains: boolean;
}

export type CheckOptions = Omit<CheckSettings, 'services'>;

interface OpenSource {
	source: EvidenceSource;
	/** Its requests have slots of their own, and a failure among them stops no other service's. */
	client: Client;
	searchIn: SearchIn;
	find: Finder;
}

/** Without the false-positive list, a hit still stands, and `failure` says why it is missing. */
interface Judging {
	judgeOf: (source: EvidenceSource) => Judge;
	policy: Policy;
	failure?: Failure;
	/** Says that the false-positive list is out of date. */
	caveat?: string;
}

/** Asks the services about indicators. One serves all items of a run that have the same settings. */
export class Checker {
	private readonly sources: EvidenceSource[];
	private readonly services: OpenSource[];
	/** The downloaded lists of these services, which stand in for them once a run's budget is spent. */
	private readonly lists: OpenSource[];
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
			return {
				source,
				client: own,
				searchIn: settings.searchIn,
				find: source.open(own, settings.searchIn),
			};
		});
		const searchIn = settings.searchIn === 'service' ? 'fullExport' : settings.searchIn;
		this.lists = this.services
			.filter(({ source }) => 'download' in source)
			.map((open) => ({ ...open, searchIn, find: open.source.open(open.client, searchIn) }));
	}

	/** The downloaded lists that are searched. Without one of them there is no answer. */
	async localLists(): Promise<LocalList[]> {
		const { failure, caveat } = await this.startJudging();
		if (failure) throw failure;
		const { searchIn } = this.settings;
		const lists = await Promise.all(
			this.services.flatMap(({ source, client }) => source.download?.(client, searchIn) ?? []),
		);
		return lists.map((list) => ({ ...list, caveat: joinCaveats([list.caveat, caveat]) }));
	}

	isPrivate(indicator: Indicator): boolean {
		return this.policy.exemptionOf(indicator) !== undefined;
	}

	/** Rejects when a service failed and no other lists the indicator. */
	async check({ indicator, foundIn }: Occurrence, budget?: LookupBudget): Promise<Report> {
		const { layers, target } = unwrapLink(indicator);
		// The outer link too, since anyone can write one that only looks rewritten.
		const own = await (target
			? Promise.all(layers.toReversed().map((layer) => this.assess(layer, budget))).then(combine)
			: this.assess(indicator, budget));
		const isPair = indicator.type === 'ip:port';
		const isOwnPort = isPair && own.findings.some(({ isReported }) => isReported);
		const isClient = isPair && indicator.side === 'source' && own.verdict !== 'listed';
		const assessment = isClient ? await this.onAnyPort(own, budget) : own;
		const { verdict, subject, failures } = assessment;
		if (verdict !== 'listed' && failures.length > 0)
			rethrowWith({ indicator: indicator.value })(failures[0].failure);
		// A phishing page often names its victim's real site in its query, as a last layer.
		const leadsTo = target && verdict === 'listed' && subject !== indicator ? subject : target;
		const connection = connectionOf(indicator, isOwnPort);
		return report(indicator, assessment, this.sources, { foundIn, target: leadsTo, connection });
	}

	/** A client's port is random, so a source counts as its bare address does. */
	private async onAnyPort(pair: Assessment, budget?: LookupBudget): Promise<Assessment> {
		const { host = '' } = pair.subject;
		const address = await this.assess({ type: 'ip', value: host, host }, budget);
		return ['listed', 'related'].includes(address.verdict) ? address : pair;
	}

	private async assess(indicator: Indicator, budget?: LookupBudget): Promise<Assessment> {
		if (this.isPrivate(indicator)) return unasked(indicator, 'private');
		const canCheck = ({ source, searchIn }: OpenSource): boolean =>
			source.canCheck(indicator, searchIn);
		const asked = this.services.filter(canCheck);
		if (asked.length === 0) return unasked(indicator, 'incomplete', 'unsupported');
		const isSent = asked.some(({ source, searchIn }) => searchIn === 'service' || !source.download);
		if (!isSent || !budget) return await this.ask(asked, indicator, budget);
		const overBudget = (): Assessment => unasked(indicator, 'incomplete', 'over_budget');
		if (!budget.allows(indicator)) return overBudget();
		if (budget.run?.allows(indicator) !== false) return await this.ask(asked, indicator, budget);

		const lists = this.lists.filter(canCheck);
		const matched = lists.length > 0 && (await this.ask(lists, indicator, budget));
		// The lists hold few of the files that the services know.
		const isAnswer = matched && (indicator.host !== undefined || matched.verdict === 'listed');
		return isAnswer ? { ...matched, isPastBudget: true } : overBudget();
	}

	private async ask(
		asked: OpenSource[],
		indicator: Indicator,
		budget?: LookupBudget,
	): Promise<Assessment> {
		const { judgeOf, policy, failure, caveat } = await this.startJudging();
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
			else findings.push({ ...finding, caveat: joinCaveats([finding.caveat, caveat]) });
		}
		return assess(indicator, findings, failures, policy.falsePositives);
	}

	/** On the first indicator that may be sent. */
	startJudging(): Promise<Judging> {
		const { client, settings } = this;
		const judging = (removals?: FalsePositiveCheck, failure?: Failure): Judging => {
			const policy = new Policy(settings, client.credential, removals?.index);
			const judgeOf = memoized(
				(source: EvidenceSource) => new Judge(source, policy, settings.matchSubdomains),
			);
			return { judgeOf, policy, failure, caveat: removals?.caveat };
		};
		const check = async (): Promise<Judging> =>
			judging(settings.checkFalsePositives ? await falsePositiveCheck(client) : undefined);
		return (this.judging ??= check().catch((error) => judging(undefined, asFailure(error))));
	}
}

const idOf = perObject((allowlist: Allowlist) => sha256(JSON.stringify(allowlist)));

/** Parameters may differ from item to item, so a run has a checker for each set of values. */
export function checkerFor(
	client: Client,
	services: string[],
	settings: CheckOptions,
): Promise<Checker> {
	const { searchIn, checkFalsePositives, allowlist } = settings;
	const { minConfidence, maxAgeDays, includePopular, includeCompromisedSites } = settings;
	const key = [
		services,
		searchIn,
		checkFalsePositives,
		idOf(allowlist),
		minConfidence,
		maxAgeDays,
		includePopular,
		includeCompromisedSites,
		settings.matchSubdomains,
	];
	return client.session.share(`checker ${key.join(' ')}`, () =>
		Promise.resolve(new Checker(client, { ...settings, services })),
	);
}
