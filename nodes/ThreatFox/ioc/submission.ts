import type { Client } from '../../shared/api/client';
import { bulletList, excerpt, Failure } from '../../shared/base/failure';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { IOC_TYPES } from '../../shared/indicators/match/iocValue';
import { isReadable, plainText, readIndicator } from '../../shared/indicators/parse/typed';
import { badInput } from '../../shared/fields/field';
import type { Outcome } from '../../shared/runtime/operation';
import { allFamilies, allIocTypes } from '../../shared/services/threatFox/queries';

/** A type that ThreatFox has added since takes any well-formed indicator. */
function refusalReason(indicator: Indicator, typed: string, iocType: string): string | undefined {
	const wanted = IOC_TYPES.get(iocType) ?? indicator.type;
	if (indicator.host && isPrivateHost(indicator.host)) return 'is private';
	if (indicator.type === 'ip' && wanted === 'ip:port') return 'has no port';
	if (indicator.type !== wanted) return `is of type ${indicator.type}, not ${iocType}`;
	if (/["<>]/.test(plainText(typed))) return 'has a stray quote or angle bracket';
	if (indicator.schemeGuessed) return 'has no scheme, such as https://';
	if (indicator.type === 'domain' && plainText(typed).includes(':'))
		return 'has a port, which a domain cannot have';
	return undefined;
}

/** Canonical values without repeats. One bad value refuses all: submissions cannot be taken back. */
export function validatedIocs(entries: string[], iocType: string): string[] {
	const values = new Set<string>();
	const problems: string[] = [];
	for (const typed of entries) {
		const reading = readIndicator(typed);
		const problem = isReadable(reading) ? refusalReason(reading, typed, iocType) : reading.problem;
		if (problem) problems.push(`"${excerpt(typed)}" ${problem}.`);
		else if (isReadable(reading)) values.add(reading.value);
	}
	if (problems.length === 0) return [...values];
	const description = `Nothing of this item was sent.${bulletList(problems)}`;
	throw badInput('IOCs', 'iocs', 'holds values that cannot be submitted', description);
}

/** For a dry run: what ThreatFox itself would refuse. */
export async function checkAgainstService(
	client: Client,
	{ threatType, iocType, malware }: Record<'threatType' | 'iocType' | 'malware', string>,
): Promise<void> {
	const pairs = (await allIocTypes(client)).map(({ fields }) => fields);
	const fitting = pairs
		.filter((pair) => pair.fk_threat_type === threatType)
		.map((pair) => pair.ioc_type);
	if (fitting.length === 0) {
		const known = [...new Set(pairs.map((pair) => pair.fk_threat_type))].join(', ');
		throw badInput(
			'Threat Type',
			'threatType',
			'is not one that ThreatFox knows',
			`It knows: ${known}.`,
		);
	}
	if (!fitting.includes(iocType)) {
		const advice = `With ${threatType}, ThreatFox takes: ${fitting.join(', ')}.`;
		throw badInput('IOC Type', 'iocType', 'does not go with this threat type', advice);
	}
	if ((await allFamilies(client)).some(({ fields }) => fields.malware === malware)) return;
	const advice = `The label is ${excerpt(malware)}. Pick one from the list.`;
	throw badInput('Malware Family', 'malware', 'is not a family that ThreatFox knows', advice);
}

/** For the error that ends a run, since submissions cannot be taken back. */
export function describePublished(outcomes: Outcome[][]): string {
	const lines = outcomes.flatMap(([outcome], index) => {
		if (outcome instanceof Failure)
			return outcome.details.outcome === 'unknown' ? `Item ${index}: unknown, so check it` : [];
		const accepted = (outcome?.json.accepted ?? []) as string[];
		return accepted.length > 0 ? `Item ${index}: ${excerpt(accepted.join(', '))}` : [];
	});
	if (lines.length === 0) return '\nNo item was published.';
	return `\nAlready published:${bulletList(lines, lines.length)}`;
}
