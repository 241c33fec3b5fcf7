import { excerpt } from '../../shared/base/failure';
import type { Parameter } from '../../shared/fields/indicatorFields';
import { badRules, checkEach, describeError, lineOf, requireRules } from '../yara/check';
import { outline } from '../yara/outline';
import { cleanSource, replaceTokens, tokenize } from '../yara/tokens';
import { checkMeta } from './requiredMeta';

/** One rule as it is sent. */
export interface Deployment {
	name: string;
	uuid?: string;
	text: string;
	warnings: string[];
}

/** YARA-X's errors for what YARA 4, which YARAify runs, accepts. */
const ONLY_YARA_X = [
	// In a regular expression, YARA 4 takes a stray brace, bracket or backslash as it stands.
	/\^ (?:repetition \w+ (?:expects|missing)|unclosed counted|special word boundary)/,
	/\^ (?:(?:unrecognized|incomplete) escape|invalid escape sequence found|Unicode not allowed)/,
	/\[[^\]\n]*\[.*\].*\n.*\^ unclosed character class/,
	/\^ (?:this regexp can match empty|invalid range boundary)/,
	/`base64(?:wide)?` requires/,
	// These are a negative offset, an empty range and the keyword `entrypoint`.
	/^error\[E0(?:06|11|17)\]/,
	// Where a module of YARA 4 gives 0 or 1, that of YARA-X gives a boolean.
	/`integer`.*but it is `boolean`/,
	/^.*unknown (?:module|identifier) `magic`/,
	/\^ unclosed comment/,
];

const isOnlyYaraX = (error: string): boolean => ONLY_YARA_X.some((kind) => kind.test(error));

const asWarning = (error: string): string =>
	`${describeError(error)} YARAify's YARA 4 may accept this, but Scan Locally cannot run the rule.`;

/** A web page or a word processor leaves such spaces, which only YARA-X accepts. */
function requirePlainSpaces(source: string, parameter: Parameter): void {
	for (const { text, offset } of tokenize(source)) {
		if (!/^\s$/.test(text)) continue;
		const line = source.slice(0, offset).split('\n').length;
		throw badRules(parameter, `has an error on line ${line}`, [
			`Line ${line} has a no-break or other special space. Replace it with a plain one.`,
		]);
	}
}

/** Checks a text whole, and gives each rule with the imports. It throws if any is unfit to send. */
export async function prepareDeployments(
	typed: string,
	parameter: Parameter,
	wireKey: (key: string) => string,
	signal?: AbortSignal,
): Promise<Deployment[]> {
	const source = cleanSource(typed);
	const [whole] = await checkEach([source], signal);
	requireRules({ ...whole, errors: whole.errors.filter((each) => !isOnlyYaraX(each)) }, parameter);
	requirePlainSpaces(source, parameter);

	const { imports, rules } = outline(source);
	const isSplit = rules.length > 1;
	// A comment between the rules is left out, since it may be about one that is not public.
	const texts = isSplit ? rules.map(({ text }) => [...imports, text, ''].join('\n')) : [source];
	const checks = isSplit ? await checkEach(texts, signal) : [whole];
	const dependencies = rules.flatMap(({ name, isGlobal }, at) => {
		if (isSplit && isGlobal) return [`${excerpt(name)} is global, so the others need it.`];
		const error = checks[at].errors.find((each) => !isOnlyYaraX(each));
		if (!error) return [];
		return [`${excerpt(name)} needs ${/identifier `(\w+)`/.exec(error)?.[1] ?? 'another rule'}.`];
	});
	if (dependencies.length > 0)
		throw badRules(
			parameter,
			'holds a rule that needs another, but YARAify takes each alone',
			dependencies,
		);

	const lines = source.split('\n');
	const problems: string[] = [];
	const nameOfUuid = new Map<string | undefined, string>();
	const deployments = texts.map((text) => {
		const [{ name, meta }] = outline(text).rules;
		const { uuid, problems: own } = checkMeta(meta, wireKey);
		if (uuid && nameOfUuid.has(uuid))
			own.push(`yarahub_uuid is also that of ${nameOfUuid.get(uuid)}.`);
		nameOfUuid.set(uuid, excerpt(name));
		problems.push(...own.map((problem) => (isSplit ? `${excerpt(name)}: ${problem}` : problem)));
		const keys = meta.map(({ key }) => key);
		// The errors of the whole text have the line numbers that the user sees.
		const warnings = whole.errors
			.filter((error) => text.includes(lines[Number(lineOf(error)) - 1].trim()))
			.map(asWarning);
		return { name, uuid, text: replaceTokens(text, keys, wireKey), warnings };
	});
	if (problems.length > 0)
		throw badRules(parameter, 'has missing or malformed meta keys', problems);
	return deployments;
}
