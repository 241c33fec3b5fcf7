import { badInput, multiChoiceField } from '../../shared/fields/field';
import type { SearchIn } from '../verdict/evidence';
import { EVIDENCE_SOURCES } from '../verdict/sources/table';

export const servicesField = multiChoiceField(
	{
		displayName: 'Services',
		default: EVIDENCE_SOURCES.map(({ key }) => key),
		description: 'Which services to ask. MalwareBazaar and YARAify get only hashes.',
	},
	EVIDENCE_SOURCES.map(({ key, name }) => ({ name, value: key })),
);

/** A service without a list to download would be sent the values, so it is left out where none may leave. */
export function servicesToAsk(chosen: string[], searchIn: SearchIn): string[] {
	const usable = EVIDENCE_SOURCES.filter(
		(source) => chosen.includes(source.key) && (searchIn === 'service' || 'download' in source),
	);
	if (usable.length > 0) return usable.map(({ key }) => key);
	const advice = 'Pick at least one. Recent Feed and Full Export cover only ThreatFox and URLhaus.';
	throw badInput('Services', 'services', 'names none that can be asked', advice);
}
