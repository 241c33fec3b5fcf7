import { excerpt } from '../../shared/failure';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { IOC_TYPES } from '../../shared/indicators/match/iocValue';
import { isReadable, plainText, readIndicator } from '../../shared/indicators/parse/typed';
import { badInput } from '../../shared/fields/field';

const PROBLEMS_SHOWN = 20;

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
	if (problems.length > 0) {
		const more =
			problems.length > PROBLEMS_SHOWN ? [`And ${problems.length - PROBLEMS_SHOWN} more.`] : [];
		const description = ['Nothing was sent.', ...problems.slice(0, PROBLEMS_SHOWN), ...more].join(
			' ',
		);
		throw badInput('IOCs', 'iocs', 'holds values that cannot be submitted', description);
	}
	if (values.size === 0) throw badInput('IOCs', 'iocs', 'must not be empty', 'Nothing was sent.');
	return [...values];
}
