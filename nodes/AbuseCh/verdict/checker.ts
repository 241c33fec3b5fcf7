import type { Client } from '../../shared/api/client';
import { sha256 } from '../../shared/base/digest';
import { asFailure, rethrowWith, type Failure } from '../../shared/base/failure';
import { perObject } from '../../shared/base/memoized';
import { joinCaveats } from '../../shared/base/records';
import type { Values } from '../../shared/fields/field';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { unwrapLink } from '../../shared/indicators/extract/rewrittenLinks';
import type { Allowlist } from '../../shared/indicators/match/allowlist';
import { spellingsOf } from '../../shared/indicators/match/iocIndex';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { Policy } from '../../shared/policy/policy';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { assess, combine, unasked, type Assessment } from './assessment';
import type { LookupBudget } from './budget';
import { connectionOf } from './direction';
import type { EvidenceSource, LocalList, SearchIn } from './evidence';
import { Judge, type Finding } from './judge';
import { verdictOptions } from './options';
import { report, type Report } from './report';
import { EVIDENCE_SOURCES } from './sources/table';

export type CheckOptions = Values<typeof verdictOptions> & { searchIn: SearchIn };

/** Asks the services about indicators. One serves all items of a run that have the same settings. */
export class Checker {
	readonly policy: Policy;
	private readonly sources: EvidenceSource[];
	private readonly services: Judge[];
	/** The downloaded lists of these services, which stand in for them once a run's budget is spent. */
	private readonly lists: Judge[];
	private removals?: Promise<{ failure?: Failure; caveat?: string }>;

	constructor(
		private readonly client: Client,
		services: string[],
		private readonly options: CheckOptions,
	) {
		const { searchIn, matchSubdomains } = options;
		this.policy = new Policy(options, client.credential);
		this.sources = EVIDENCE_SOURCES.filter(({ key }) => services.includes(key));
		const judge = (source: EvidenceSource, where: SearchIn): Judge =>
			new Judge(source, source.open(this.clientFor(source), where), this.policy, matchSubdomains);
		this.services = this.sources.map((source) => judge(source, searchIn));
		this.lists = this.sources
			.filter((source) => 'download' in source)
			.map((source) => judge(source, searchIn === 'service' ? 'fullExport' : searchIn));
	}

	/** Its requests have slots of their own, and a failure among them stops no other service's. */
	clientFor(source: EvidenceSource): Client {
		return this.client.through(this.client.session.branch(source));
	}

	/** The downloaded lists that are searched. Without one of them there is no answer. */
	async localLists(): Promise<LocalList[]> {
		const { failure, caveat } = await this.loadRemovals();
		if (failure) throw failure;
		const { searchIn } = this.options;
		const lists = await Promise.all(
			this.sources.flatMap((source) => source.download?.(this.clientFor(source), searchIn) ?? []),
		);
		return lists.map((list) => ({ ...list, caveat: joinCaveats([list.caveat, caveat]) }));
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
		const { direction, asset } = connectionOf(indicator, isOwnPort);
		const place = { found_in: foundIn, target: leadsTo?.value ?? null, direction, asset };
		return report(indicator, assessment, this.sources, place);
	}

	/** A client's port is random, so a source counts as its bare address does. */
	private async onAnyPort(pair: Assessment, budget?: LookupBudget): Promise<Assessment> {
		const { host = '' } = pair.subject;
		const address = await this.assess({ type: 'ip', value: host, host }, budget);
		return ['listed', 'related'].includes(address.verdict) ? address : pair;
	}

	private async assess(indicator: Indicator, budget?: LookupBudget): Promise<Assessment> {
		if (this.policy.exemptionOf(indicator)) return unasked(indicator, 'private');
		const { searchIn } = this.options;
		const asked = this.services.filter(({ source }) => source.canCheck(indicator, searchIn));
		if (asked.length === 0) return unasked(indicator, 'incomplete', 'unsupported');
		const isSent = searchIn === 'service' || asked.some(({ source }) => !source.download);
		if (!isSent || !budget) return await this.ask(asked, indicator, budget);
		const overBudget = (): Assessment => unasked(indicator, 'incomplete', 'over_budget');
		if (!budget.allows(indicator)) return overBudget();
		if (budget.run?.allows(indicator) !== false) return await this.ask(asked, indicator, budget);

		const lists = this.lists.filter(({ source }) => source.canCheck(indicator, 'fullExport'));
		const matched = lists.length > 0 && (await this.ask(lists, indicator, budget));
		// The lists hold few of the files that the services know.
		const isAnswer = matched && (indicator.host !== undefined || matched.verdict === 'listed');
		return isAnswer ? { ...matched, isPastBudget: true } : overBudget();
	}

	private async ask(
		asked: Judge[],
		indicator: Indicator,
		budget?: LookupBudget,
	): Promise<Assessment> {
		const { policy } = this;
		const { failure, caveat } = await this.loadRemovals();
		const spellingsToSend = (): string[] | undefined =>
			budget?.allowsWholeUrl(indicator)
				? spellingsOf(indicator.value, policy.isShared(indicator)).filter(
						(url) => !policy.ownNetworks.isNamedIn(url),
					)
				: undefined;
		const answers = await Promise.allSettled(
			asked.map((judge) => judge.weigh(indicator, spellingsToSend)),
		);
		const findings: Finding[] = [];
		const failures: Assessment['failures'] = failure ? [{ failure }] : [];
		for (const [at, answer] of answers.entries()) {
			if (answer.status === 'fulfilled')
				findings.push({ ...answer.value, caveat: joinCaveats([answer.value.caveat, caveat]) });
			else failures.push({ source: asked[at].source, failure: asFailure(answer.reason) });
		}
		return assess(indicator, findings, failures, policy.falsePositives);
	}

	/** Without the false-positive list a hit still stands, and `failure` says why it is missing. */
	private loadRemovals(): Promise<{ failure?: Failure; caveat?: string }> {
		const load = async (): Promise<{ caveat?: string }> => {
			if (!this.options.checkFalsePositives) return {};
			const { index, caveat } = await falsePositiveCheck(this.client);
			this.policy.falsePositives = index;
			return { caveat };
		};
		return (this.removals ??= load().catch((error) => ({ failure: asFailure(error) })));
	}
}

const idOf = perObject((allowlist: Allowlist) => sha256(JSON.stringify(allowlist)));

/** Parameters may differ from item to item, so a run has a checker for each set of values. */
export function checkerFor(
	client: Client,
	services: string[],
	options: CheckOptions,
): Promise<Checker> {
	const names = Object.keys(verdictOptions) as Array<keyof typeof verdictOptions>;
	const values = names.map((name) => (name === 'allowlist' ? idOf(options[name]) : options[name]));
	return client.session.share(['checker', services, options.searchIn, values].join(' '), () =>
		Promise.resolve(new Checker(client, services, options)),
	);
}
