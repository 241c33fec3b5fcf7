import type { Client } from '../../shared/api/client';
import { Failure, rethrowWith } from '../../shared/base/failure';
import { withEmbedded } from '../../shared/indicators/extract/embedded';
import { targetsOf } from '../../shared/indicators/extract/rewrittenLinks';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { isPrivateHost, type HostSet } from '../../shared/indicators/match/hostSet';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { EVIDENCE_SOURCES } from '../../shared/services/registry';
import type { EvidenceSource, SearchIn } from '../../shared/verdict/evidence';
import { assess, combine, Judge, type Assessment, type Rules } from '../../shared/verdict/judge';
import { report, type Report } from '../../shared/verdict/report';

/** Look Up's options. */
type Settings = Rules &
	Record<
		'checkFalsePositives' | 'includeUrlhaus' | 'includeMalwareBazaar' | 'includeYaraify',
		boolean
	> & {
		searchIn: SearchIn;
		allowlist: HostSet;
	};

type Assess = (indicator: Indicator) => Promise<Assessment>;

export interface Checker {
	/** Each source with its period. */
	asked: string[];
	check(occurrence: Occurrence): Promise<Report>;
}

async function openSources(
	client: Client,
	sources: EvidenceSource[],
	settings: Settings,
): Promise<Assess> {
	// First, so that no search is spent on a result that could not be given.
	const falsePositives = settings.checkFalsePositives
		? await falsePositiveCheck(client)
		: undefined;
	const { searchIn } = settings;
	const opened = sources.map((source) => ({
		source,
		find: source.open(client, searchIn),
		judge: new Judge(source, settings, falsePositives),
	}));
	return async (indicator) => {
		const findings = opened
			.filter(({ source }) => source.canCheck(indicator, searchIn))
			.map(async ({ find, judge }) => judge.weigh(indicator, await find(indicator)));
		// Fails if any source does: half an answer must not become a verdict.
		return assess(indicator, await Promise.all(findings), falsePositives);
	};
}

/** A rewritten link, its targets, and every URL in their queries. */
function linksIn(link: Indicator): Indicator[] {
	return [...withEmbedded(link).values()].flatMap((embedded) => {
		if (embedded instanceof Failure) throw embedded;
		return embedded.host ? [embedded] : [];
	});
}

/** The sources are opened on the first indicator that may be sent, once for all items with these settings. */
function newChecker(client: Client, settings: Settings): Checker {
	const { searchIn, minConfidence, matchSubdomains, checkFalsePositives, allowlist } = settings;
	const {
		includeUrlhaus: urlhaus,
		includeMalwareBazaar: malwarebazaar,
		includeYaraify: yaraify,
	} = settings;
	const included: Record<string, boolean> = { threatfox: true, urlhaus, malwarebazaar, yaraify };
	const sources = EVIDENCE_SOURCES.filter(({ key }) => included[key]);
	const asked = sources.map((source) => `${source.name}, ${source.scope(searchIn)}`);
	const key = JSON.stringify([
		asked,
		searchIn,
		minConfidence,
		matchSubdomains,
		checkFalsePositives,
	]);
	const assessLayer: Assess = async (indicator) => {
		const { host } = indicator;
		if (host !== undefined && (isPrivateHost(host) || allowlist.covers(host)))
			return { subject: indicator, verdict: 'private', findings: [] };
		return await (
			await client.session.share(key, () => openSources(client, sources, settings))
		)(indicator);
	};
	const check = async ({ indicator, foundIn }: Occurrence): Promise<Report> => {
		const targets = targetsOf(indicator);
		const found = { foundIn: [...foundIn] };
		if (targets.length === 0)
			return report(indicator, await assessLayer(indicator), sources, found);
		// The outer link too, since anyone can write one that only looks rewritten.
		const layers = await Promise.all(linksIn(indicator).map(assessLayer));
		const assessment = combine(layers);
		// A phishing page often names its victim's real site in its query, as a last layer.
		const isListedInside = assessment.verdict === 'listed' && assessment.subject !== indicator;
		const target = isListedInside ? assessment.subject : targets.at(-1);
		return report(indicator, assessment, sources, { ...found, target });
	};
	return {
		asked,
		check: (occurrence) =>
			check(occurrence).catch(rethrowWith({ indicator: occurrence.indicator.value })),
	};
}

const checkers = new WeakMap<Settings, Checker>();

/** Options without an expression are one object for all items of a run. */
export function checkerFor(client: Client, settings: Settings): Checker {
	const checker = checkers.get(settings) ?? newChecker(client, settings);
	checkers.set(settings, checker);
	return checker;
}
