import type { Client } from '../../shared/api/client';
import { asFailure, bulletList, excerpt, type Failure } from '../../shared/base/failure';
import { rowCount } from '../../shared/base/records';
import { badInput } from '../../shared/fields/field';
import { namesOf } from '../../shared/policy/listing';
import { cappedIocs, familiesNamed, type IocList } from '../../shared/services/threatFox/queries';
import type { RequestLimits } from '../../shared/transport/session';

export const MALPEDIA_LABEL = /^(\w+\.[\w.-]+|unknown\w*)$/;

export async function labelFor(client: Client, typed: string): Promise<string> {
	const name = typed.toLowerCase();
	if (MALPEDIA_LABEL.test(name)) return name;
	const similar = (await familiesNamed(client, typed)).map(({ fields }) => fields);
	const exact = similar.filter((family) => namesOf(family).includes(name));
	const labels = (exact.length > 0 ? exact : similar).map(({ malware }) => malware);
	if (labels.length === 1) return labels[0];
	const [fault, advice] =
		labels.length === 0
			? ['is not a family that ThreatFox knows', 'Pick one from the list.']
			: ['fits several families', `Give one of these labels:${bulletList(labels)}`];
	throw badInput('Malware Family', 'malware', fault, `The name is "${excerpt(typed)}". ${advice}`);
}

const isBadGateway = ({ details }: Failure): boolean => details.http_status === 502;

/**
 * ThreatFox can answer 502 to a limit above the family's count. The highest limit that works is then
 * found by halving, which takes about a dozen requests.
 */
async function fetchFamily(client: Client, malware: string, wanted: number): Promise<IocList> {
	const ask = (limit: number, limits?: RequestLimits): Promise<IocList> =>
		cappedIocs(client, { query: 'malwareinfo', malware, limit }, limits);
	const tryLimit = (limit: number): Promise<IocList | undefined> =>
		ask(limit, { isExpected: isBadGateway }).catch((error: unknown) => {
			if (isBadGateway(asFailure(error))) return undefined;
			throw error;
		});

	// Twice, since a 502 can also be a passing fault.
	const whole = (await tryLimit(wanted)) ?? (await tryLimit(wanted));
	if (whole) return whole;
	let list = await ask(1).catch((error: unknown) => {
		const failure = asFailure(error);
		const advice = 'ThreatFox also answers so for a family that it does not know.';
		throw isBadGateway(failure) ? failure.amend({}, advice) : failure;
	});
	let [works, fails] = [1, wanted];
	while (works < wanted && rowCount(list) >= works) {
		// The last step asks again for the lowest limit that failed, or a passing 502 would cut the list.
		const confirming = fails - works === 1;
		const limit = confirming ? fails : Math.floor((works + fails) / 2);
		const longer = await tryLimit(limit);
		if (longer) [list, works, fails] = [longer, limit, confirming ? wanted : fails];
		else if (confirming) break;
		else fails = limit;
	}
	return list;
}

export function iocsByFamily(client: Client, label: string, limit: number): Promise<IocList> {
	return client.session.share(`family ${label} ${limit}`, () => fetchFamily(client, label, limit));
}
