import {
	NodeConnectionTypes,
	type INodeExecutionData,
	type INodeType,
	type INodeTypeDescription,
	type IPollFunctions,
} from 'n8n-workflow';

import { Client } from '../shared/api/client';
import { CREDENTIAL_NAME } from '../shared/api/credential';
import { toNodeError } from '../shared/runtime/errors';
import { choiceField, notice } from '../shared/fields/field';
import { ParameterReader } from '../shared/fields/parameters';
import { toProperties } from '../shared/fields/properties';
import { subtitleFrom } from '../shared/fields/subtitle';
import { SECOND_MS } from '../shared/base/time';
import { Session } from '../shared/transport/session';
import { newFalsePositive } from './events/newFalsePositive';
import { newFileMatch } from './events/newFileMatch';
import { newIoc } from './events/newIoc';
import { newRule } from './events/newRule';
import { newSample } from './events/newSample';
import { newUrl } from './events/newUrl';
import { taskProcessed } from './events/taskProcessed';
import { newItems, sampleItems } from './poll';

/** n8n's durable poller abandons a poll at 45 s. */
const POLL_BUDGET_MS = 30 * SECOND_MS;

export const events = [
	newFalsePositive,
	newFileMatch,
	newIoc,
	newRule,
	newSample,
	newUrl,
	taskProcessed,
];

const eventField = choiceField(
	{ displayName: 'Event', default: newIoc.value, noDataExpression: true },
	events.map(({ name, value, action, description }) => ({ name, value, action, description })),
);
const fairUse = notice(
	'Polling too often can get your key blocked for up to 72 hours. Every 5 to 15 minutes is plenty, and loses nothing.',
);

export class AbuseChTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'abuse.ch Trigger',
		name: 'abuseChTrigger',
		version: 1,
		// The node panel shows this for the one entry that holds the trigger and the abuse.ch node.
		description:
			'Act on what ThreatFox, URLhaus, MalwareBazaar and YARAify list, and start a workflow on their news',
		icon: { light: 'file:../../icons/shield.svg', dark: 'file:../../icons/shield.dark.svg' },
		subtitle: subtitleFrom(
			['event'],
			events.map(({ value, name }) => [[value], name]),
		),
		defaults: { name: 'abuse.ch Trigger' },
		group: ['trigger'],
		polling: true,
		inputs: [],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: CREDENTIAL_NAME, required: true }],
		properties: [
			{ ...fairUse.property, name: 'fairUseNotice' },
			{ ...eventField.property, name: 'event' },
			...toProperties(events.map(({ value, fields }) => ({ scope: { event: value }, fields }))),
		],
	};

	async poll(this: IPollFunctions): Promise<INodeExecutionData[][] | null> {
		const node = this.getNode();
		try {
			const chosen = eventField.read(node.parameters.event, 'event');
			const [event] = events.filter(({ value }) => value === chosen);
			const watch = event.watch(new ParameterReader(node.parameters).read(event.fields, this));
			const client = await Client.open(this, new Session({ budgetMs: POLL_BUDGET_MS }));
			const items =
				this.getMode() === 'manual'
					? await sampleItems(client, watch)
					: await newItems(this, client, chosen, watch);
			return items.length > 0 ? [items.map((json) => ({ json, pairedItem: { item: 0 } }))] : null;
		} catch (error) {
			throw toNodeError(node, error);
		}
	}
}
