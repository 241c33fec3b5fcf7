import { excerpt, Failure, toErrorJson } from '../../shared/base/failure';
import { badInput, numberField, uncheckedField } from '../../shared/fields/field';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { render } from '../../shared/report/render';
import { defineOperation } from '../../shared/runtime/operation';
import { verdictOptions } from '../verdict/options';
import { VERDICT_CAVEAT } from '../verdict/summaryMessage';
import { Investigation } from './investigation/investigation';
import { reportOn } from './investigation/report';
import { VALUE } from './sources/fields';
import { inValue } from './sources/values';

const maxRequests = numberField(
	{
		displayName: 'Max Requests',
		default: 25,
		description:
			'How many requests one investigation sends at most. The report names what was not followed.',
	},
	// Enough for the verdict on any one value.
	10,
	200,
);

async function oneIndicator(value: unknown): Promise<Indicator> {
	const values = new Map<string, Indicator>();
	for (const entry of (await inValue(value)).entries) {
		if (entry instanceof Failure) throw entry;
		values.set(entry.indicator.value, entry.indicator);
	}
	const [indicator] = values.values();
	if (values.size === 1) return indicator;
	const held = excerpt([...values.keys()].join(', ')) || 'nothing';
	const advice = `It holds ${held}. Give each indicator an item of its own, as Extract does.`;
	throw badInput(VALUE.label, VALUE.name, 'must be one indicator', advice);
}

export const investigate = defineOperation({
	value: 'investigate',
	name: 'Investigate',
	action: 'Investigate indicator',
	description:
		'Gather the samples, URLs, IOCs and rules around one address, domain, URL or hash, with a report for a ticket',
	query: 'those of Look Up, ioc, urlid/',
	caveat: `Only "result" is a verdict on the value. The other records were found near it. ${VERDICT_CAVEAT}`,
	fields: {
		value: uncheckedField({
			displayName: VALUE.label,
			placeholder: 'e.g. bad[.]example',
			description: 'One address, domain, URL, e-mail address or hash. It may be defanged.',
		}),
	},
	options: { ...verdictOptions, maxRequests },
	async run({ value, options }, { client }) {
		const indicator = await oneIndicator(value);
		const outcome = await client.session.share(
			`investigation ${JSON.stringify([indicator, options])}`,
			() => new Investigation(client, options, options.maxRequests).of(indicator),
		);
		const { verdict, records, unchecked, failures } = outcome;
		const report = reportOn(outcome);
		const json = {
			result: verdict.result,
			complete: unchecked.length === 0,
			unchecked,
			errors: failures.map(toErrorJson),
			...records,
			markdown: render(report, 'markdown'),
			html: render(report, 'html'),
		};
		return [{ json }];
	},
});
