import { resources as abuseCh } from '../../nodes/AbuseCh/AbuseCh.node.ts';
import { resources as hunting } from '../../nodes/AbuseChHunting/AbuseChHunting.node.ts';
import { events } from '../../nodes/AbuseChTrigger/AbuseChTrigger.node.ts';
import { resources as malwareBazaar } from '../../nodes/MalwareBazaar/MalwareBazaar.node.ts';
import { resources as threatFox } from '../../nodes/ThreatFox/ThreatFox.node.ts';
import { resources as urlhaus } from '../../nodes/Urlhaus/Urlhaus.node.ts';
import { resources as yaraify } from '../../nodes/Yaraify/Yaraify.node.ts';

export { events };

export const ACTION_NODES = [
	{ type: 'abuseCh', title: 'abuse.ch', resources: abuseCh },
	{ type: 'threatFox', title: 'ThreatFox', resources: threatFox },
	{ type: 'urlhaus', title: 'URLhaus', resources: urlhaus },
	{ type: 'malwareBazaar', title: 'MalwareBazaar', resources: malwareBazaar },
	{ type: 'yaraify', title: 'YARAify', resources: yaraify },
	{ type: 'abuseChHunting', title: 'abuse.ch Hunting', resources: hunting },
];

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
