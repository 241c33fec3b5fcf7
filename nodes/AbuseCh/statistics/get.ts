import { joinCaveats } from '../../shared/base/records';
import { numberField } from '../../shared/fields/field';
import { defineOperation } from '../../shared/runtime/operation';
import { filtersAnything, recordTest } from '../../shared/services/feedFilters';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, filtersField } from '../../shared/services/threatFox/filters';
import { fullExport } from '../../shared/services/threatFox/fullExport';
import { countIocs } from './count';
import { digestOf } from './digest';

/** An IOC expires 6 months after its last sighting, so none of two such periods has left the export. */
const MAX_DAYS = 60;

/** False positives never count, and an age limit would thin out only the earlier period. */
const FIXED_FILTERS = { excludeFalsePositives: false, maxAgeDays: 0 };
const offeredFilters = Object.entries(filtersField.children ?? {}).filter(
	([name]) => !(name in FIXED_FILTERS),
);

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get statistics',
	description:
		"Count ThreatFox's new IOCs by family, type and day, beside the period before, with a digest ready to send",
	query: 'GET of the full export, get_iocs, get_fplist',
	caveat:
		'These are counts of what was reported to ThreatFox, in whole days up to yesterday. They do not measure how common a threat is.',
	fields: {
		days: numberField(
			{
				displayName: 'Days',
				default: 7,
				description: 'How many whole days to count, in UTC. The last one is yesterday.',
			},
			1,
			MAX_DAYS,
		),
		filters: { ...filtersField, children: Object.fromEntries(offeredFilters) },
	},
	async run(input, { client }) {
		const filters = { ...input.filters, ...FIXED_FILTERS };
		const [all, removals] = await Promise.all([fullExport(client), falsePositiveCheck(client)]);
		await checkFamilies(client, filters, all.records);
		const counted = { ...filters, excludeFalsePositives: true };
		const test = await recordTest(IOC_FEED.publisher, client, counted);
		const statistics = await countIocs(all.records, test, input.days);
		const caveat = joinCaveats([all.caveat, removals.caveat]);
		const messages = digestOf(statistics, { isFiltered: filtersAnything(filters), caveat });
		return [{ json: { ...statistics, caveat: caveat ?? null, ...messages } }];
	},
});
