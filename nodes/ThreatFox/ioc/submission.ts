import type { Client } from '../../shared/api/client';
import { distinct } from '../../shared/base/distinct';
import { bulletList, excerpt } from '../../shared/base/failure';
import { badInput } from '../../shared/fields/field';
import { Allowlist } from '../../shared/indicators/match/allowlist';
import { IOC_TYPES } from '../../shared/indicators/match/iocValue';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { isReadable, readIndicator } from '../../shared/indicators/parse/typed';
import { allFamilies, allIocTypes } from '../../shared/services/threatFox/queries';
import { AUTOMATIC } from '../dropdowns';
import { faultOf, riskOf } from './refusals';

interface SubmitInput {
	threatType: string;
	iocType: string;
	iocs: string[];
	options: { allowRisky?: boolean };
}

/** The values of one request. */
interface IocSubmission {
	threat_type: string;
	ioc_type: string;
	iocs: string[];
}

type Judged = { iocType: string; indicator: Indicator } | { problem: string; isRisk?: true };

/** An address is taken for one that lacks its port. An e-mail address has two types, and so none. */
function iocTypeOf({ type }: Indicator): string | undefined {
	if (type === 'ip') return 'ip:port';
	return type === 'email' ? undefined : [...IOC_TYPES].find(([, held]) => held === type)?.[0];
}

function judge(typed: string, input: SubmitInput, own: Allowlist): Judged {
	const indicator = readIndicator(typed);
	if (!isReadable(indicator)) return indicator;
	if (own.has(indicator) || own.isNamedIn(indicator.value))
		return { problem: "names one of the credential's Own Domains and Networks" };
	const iocType = input.iocType === AUTOMATIC ? iocTypeOf(indicator) : input.iocType;
	if (!iocType)
		return { problem: 'is an e-mail address, for which IOC Type must name the header it stood in' };
	const fault = faultOf(indicator, typed, iocType);
	if (fault) return { problem: fault };
	const risk = !input.options.allowRisky && riskOf(indicator);
	return risk ? { problem: risk, isRisk: true } : { iocType, indicator };
}

/**
 * One for each type, with canonical values and no repeats. One bad value refuses all, since a
 * submission cannot be taken back.
 */
export function submissionsOf(input: SubmitInput, own: Allowlist): IocSubmission[] {
	const isAutomatic = input.iocType === AUTOMATIC;
	const byType = new Map<string, { threatType: string; values: Set<string> }>();
	const problems: string[] = [];
	let advice = '';
	for (const typed of input.iocs) {
		const judged = judge(typed, input, own);
		if ('problem' in judged) {
			problems.push(`"${excerpt(typed)}" ${judged.problem}.`);
			if (judged.isRisk)
				advice = ' To publish a risky value anyway, add the option Allow Risky Values.';
			continue;
		}
		const { iocType, indicator } = judged;
		const threatType = isAutomatic && !indicator.host ? 'payload' : input.threatType;
		const values = byType.get(iocType)?.values ?? new Set<string>();
		byType.set(iocType, { threatType, values: values.add(indicator.value) });
	}
	if (problems.length > 0) {
		const description = `Nothing of this item was sent.${advice}${bulletList(problems)}`;
		throw badInput('IOCs', 'iocs', 'holds values that cannot be submitted', description);
	}
	return [...byType].map(([iocType, { threatType, values }]) => ({
		threat_type: threatType,
		ioc_type: iocType,
		iocs: [...values],
	}));
}

/** Throws if ThreatFox itself would refuse the pair of types. */
export async function checkTypes(
	client: Client,
	{ threat_type, ioc_type }: IocSubmission,
): Promise<void> {
	const pairs = (await allIocTypes(client)).map(({ fields }) => fields);
	const fitting = pairs
		.filter((pair) => pair.fk_threat_type === threat_type)
		.map((pair) => pair.ioc_type);
	if (fitting.length === 0) {
		const known = distinct(pairs.map((pair) => pair.fk_threat_type)).join(', ');
		const fault = 'is not one that ThreatFox knows';
		throw badInput('Threat Type', 'threatType', fault, `It knows: ${known}.`);
	}
	if (fitting.includes(ioc_type)) return;
	const advice = `With ${threat_type}, ThreatFox takes ${fitting.join(', ')}, but not ${ioc_type}.`;
	throw badInput('IOC Type', 'iocType', 'does not go with this threat type', advice);
}

export async function checkFamily(client: Client, malware: string): Promise<void> {
	if ((await allFamilies(client)).some(({ fields }) => fields.malware === malware)) return;
	const advice = `The label is ${excerpt(malware)}. Pick one from the list.`;
	throw badInput('Malware Family', 'malware', 'is not a family that ThreatFox knows', advice);
}
