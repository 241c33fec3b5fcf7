import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import { Failure, rethrowWith } from '../../shared/failure';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { toErrorJson } from '../../shared/runtime/errors';
import {
	choiceField,
	optionalTextField,
	switchField,
	type Values,
} from '../../shared/fields/field';
import { allowlistField } from '../../shared/fields/indicatorFields';
import { defineOperation, type Context, type Result } from '../../shared/runtime/operation';
import { gatherEvidence } from '../../shared/verdict/evidence';
import { withValueAt } from './itemFields';
import { candidatesOf, sourceFields } from './source';
import { judgeIndicator } from '../../shared/verdict/verdict';

const options = {
	searchIn: choiceField(
		{
			displayName: 'Search In',
			default: 'service',
			description: 'Where to look for the indicators',
		},
		[
			{
				name: 'ThreatFox',
				value: 'service',
				description: 'The last 6 months, with a request for each distinct host or hash',
			},
			{
				name: 'Recent Feed',
				value: 'recentFeed',
				description:
					'One download, matched here, so no value is sent. Covers 7 days, not 6 months, and not IOCs tied to a sample.',
			},
		],
	),
	checkFalsePositives: switchField({
		displayName: 'Check False Positives',
		default: true,
		description: "Whether to check against abuse.ch's false-positive list",
	}),
	includeYaraify: switchField({
		displayName: 'Include YARAify',
		description:
			"Whether to add each hash's scan result. This sends the hashes to YARAify, also with Recent Feed.",
	}),
	allowlist: allowlistField(
		'Domains (with their subdomains), addresses and CIDR ranges that are never sent. Their verdict is "private".',
	),
	onlyFound: switchField({
		displayName: 'Only Found',
		description: 'Whether to keep only listed indicators. Errors are always kept.',
	}),
	outputField: optionalTextField({
		displayName: 'Output Field',
		placeholder: 'e.g. threatfox',
		description:
			'Put the result into this field of the input item and keep the rest of it. A list or text gives an array.',
	}),
};

type Outcome = IDataObject | Failure;

async function lookUpOne(
	indicator: Indicator,
	chosen: Values<typeof options>,
	{ client, paced }: Context,
): Promise<IDataObject> {
	const { host, value } = indicator;
	const keptBack = host !== undefined && (isPrivateHost(host) || chosen.allowlist.covers(host));
	const evidence = keptBack
		? undefined
		: await gatherEvidence(client, indicator, chosen).catch(rethrowWith({ indicator: value }));
	return await paced(() => judgeIndicator(indicator, evidence, chosen.includeYaraify));
}

function intoItem(
	item: INodeExecutionData,
	path: string,
	outcomes: Outcome[],
	isList: boolean,
): Result[] {
	const results = outcomes.map((outcome) =>
		outcome instanceof Failure ? toErrorJson(outcome) : outcome,
	);
	const values = isList ? [results] : results;
	return values.map((value) => ({
		json: withValueAt(item.json, path, value),
		...(item.binary && { binary: item.binary }),
	}));
}

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up indicators',
	description:
		'Get a verdict on each address, domain, URL, e-mail address or hash: listed, related, false_positive, not_listed or private. Not listed does not mean safe.',
	query: 'search_ioc, search_hash, get_iocs, get_fplist, lookup_hash',
	fields: sourceFields,
	options,
	async run(input, context) {
		const { onlyFound, outputField } = input.options;

		const { indicators, isList } = await candidatesOf(input, context);
		const unreadable = indicators.find((indicator) => indicator instanceof Failure);
		if (unreadable && !context.host.continueOnFail()) throw unreadable;

		const outcomes = await Promise.all(
			indicators.map(async (indicator) =>
				indicator instanceof Failure
					? indicator
					: await context.attempt(() => lookUpOne(indicator, input.options, context)),
			),
		);
		const kept = outcomes.filter(
			(outcome) => !onlyFound || outcome instanceof Failure || outcome.found,
		);
		if (!outputField)
			return kept.map((outcome) => (outcome instanceof Failure ? outcome : { json: outcome }));
		// With no result at all, the item belongs on the error output.
		const [first] = outcomes;
		if (first instanceof Failure && outcomes.every((outcome) => outcome instanceof Failure))
			return [first];
		return intoItem(context.host.getInputData(), outputField, kept, isList);
	},
});
