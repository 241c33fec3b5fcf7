import { checkAll } from '../AbuseCh/indicator/checkAll';
import { deliver } from '../AbuseCh/indicator/deliver';
import { EXTRACT, extractResults } from '../AbuseCh/indicator/extractResults';
import { merged, type Candidates } from '../AbuseCh/indicator/sources/candidates';
import { inJson, inText } from '../AbuseCh/indicator/sources/content';
import {
	freeTextField,
	sourceField,
	TEXT_SOURCE,
	VALUE_SOURCES,
	valueFields,
} from '../AbuseCh/indicator/sources/fields';
import { hashesOfFiles, inMailFile } from '../AbuseCh/indicator/sources/files';
import {
	readSource,
	type ReadSettings,
	type SourceInput,
} from '../AbuseCh/indicator/sources/table';
import { Budget, NO_BUDGET } from '../AbuseCh/verdict/budget';
import {
	DEFAULT_MAX_LOOKUPS,
	rowOptions,
	searchIn,
	summarizeField,
	verdictOptions,
} from '../AbuseCh/verdict/options';
import { sightingsOf } from '../AbuseCh/verdict/report';
import { threatFoxEvidence } from '../AbuseCh/verdict/sources/threatFox';
import { excerpt } from '../shared/base/failure';
import { shownWhen, someText, switchField, textField } from '../shared/fields/field';
import { INPUT_FIELD } from '../shared/fields/fileFields';
import { defineOperation, type Context } from '../shared/runtime/operation';

// Version 1 of this node has Look Up and Extract, which now belong to the abuse.ch node. They run the
// same code with the released defaults and shapes: no pairs, no rule for popular hosts, no budget,
// and never the verdict `incomplete`.

const CONTENT_SOURCES = [
	TEXT_SOURCE,
	{ name: 'Whole Item', value: 'item', description: 'Every text value of the input item' },
	{
		name: 'Mail File',
		value: 'mail',
		description: "An .eml file's senders, texts and attachments",
	},
];

const contentFields = {
	text: freeTextField,
	binaryPropertyName: shownWhen(
		{ source: ['mail'] },
		textField(
			{ ...INPUT_FIELD, description: 'The binary field that holds the .eml file' },
			someText,
		),
	),
};

const include = (service: string, what: string): ReturnType<typeof switchField> =>
	switchField({
		displayName: `Include ${service}`,
		description: `Whether to ask ${service} too. ${what}`,
	});
const SENDS_HASHES = 'This sends it the hashes, whatever Search In says.';

async function read(
	{
		binaryPropertyName = '',
		...input
	}: Omit<SourceInput, 'binaryPropertyName'> & { binaryPropertyName?: string },
	settings: ReadSettings,
	context: Context,
): Promise<Candidates> {
	if (input.source === 'text') return await inText(input.text, settings);
	if (input.source === 'item') return await inJson(context.item.data.json, settings);
	if (input.source !== 'mail') return await readSource(input, settings, context);
	const candidates = await inMailFile(binaryPropertyName, context);
	for (const { name, reason } of candidates.unchecked ?? [])
		context.client.warn(
			`"${excerpt(name)}" could not be opened (${reason}), so what is in it was not checked`,
		);
	return { ...candidates, unchecked: [] };
}

function warnPastBudget({ entries, isExtracted }: Candidates, { client }: Context): void {
	if (!isExtracted) return;
	const budget = new Budget(DEFAULT_MAX_LOOKUPS);
	if (entries.every((entry) => !('indicator' in entry) || budget.allows(entry.indicator))) return;
	client.warn(
		`An item caused over ${DEFAULT_MAX_LOOKUPS} lookups, which can get a key blocked. The abuse.ch node has a limit for that.`,
	);
}

export const lookUp = defineOperation({
	value: 'lookUp',
	name: 'Look Up',
	action: 'Look up indicators',
	description:
		'Get a verdict on each address, domain, URL, e-mail address or hash: listed, related, false_positive, not_listed or private. Not listed does not mean safe.',
	query: 'search_ioc, search_hash, get_iocs, get_fplist, and the lookups of the other services',
	fields: {
		source: sourceField([...VALUE_SOURCES, ...CONTENT_SOURCES]),
		...valueFields,
		...contentFields,
		summarize: summarizeField(false),
	},
	options: {
		...verdictOptions,
		...rowOptions,
		searchIn,
		includeUrlhaus: include('URLhaus', 'With Recent Feed or Full Export, nothing is sent to it.'),
		includeMalwareBazaar: include('MalwareBazaar', SENDS_HASHES),
		includeYaraify: include('YARAify', SENDS_HASHES),
		hashFiles: switchField({
			displayName: 'Hash Files',
			description:
				"Whether to look up the SHA256 of each file on the item too, such as a mail's attachments. No file is uploaded.",
		}),
	},
	async run(input, context) {
		const { summarize, options } = input;
		const {
			includeUrlhaus: urlhaus,
			includeMalwareBazaar: malwarebazaar,
			includeYaraify: yaraify,
		} = options;
		const included = Object.entries({ threatfox: true, urlhaus, malwarebazaar, yaraify });
		const services = included.filter(([, isOn]) => isOn).map(([key]) => key);
		const settings = { services, summarize, sparesPopularHosts: false, ...options };
		let candidates = await read(input, options, context);
		if (options.hashFiles) candidates = merged(candidates, await hashesOfFiles(context));

		if (options.searchIn === 'service') warnPastBudget(candidates, context);
		const checked = await checkAll(candidates, settings, NO_BUDGET, context);
		// These keys of a result were released as ThreatFox's alone, and `last_seen` without a fallback.
		for (const report of checked) {
			if (!('result' in report) || !report.result.found) continue;
			const iocs = report.findings.find(({ source }) => source === threatFoxEvidence)?.listed ?? [];
			const lastSeen =
				iocs
					.flatMap((ioc) => ioc.lastSeen ?? [])
					.sort()
					.at(-1) ?? null;
			const { threat_types, first_seen } = sightingsOf(iocs);
			Object.assign(report.result, { threat_types, first_seen, last_seen: lastSeen });
		}
		return deliver(checked, candidates, settings, context);
	},
});

export const extract = defineOperation({
	...EXTRACT,
	fields: { source: sourceField(CONTENT_SOURCES), ...contentFields },
	run: async (input, context) =>
		extractResults(await read(input, {}, context), input.source, context),
});
