import { events } from '../../nodes/AbuseChTrigger/AbuseChTrigger.node';
import { ACTION_NODES } from '../tools/docs/operationsPage';

/** Every operation and event, with the parameters that select it. */
export const forms = [
	...ACTION_NODES.flatMap(({ type, resources }) =>
		resources.flatMap((resource) =>
			resource.operations.map(({ value, fields }) => ({
				type,
				name: `${resource.value}.${value}`,
				scope: { resource: resource.value, operation: value },
				fields,
			})),
		),
	),
	...events.map(({ value, fields }) => ({
		type: 'abuseChTrigger',
		name: value,
		scope: { event: value },
		fields,
	})),
];
