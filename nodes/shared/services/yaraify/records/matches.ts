import { z } from 'zod';

import { distinct, distinctBy } from '../../../base/distinct';
import { text } from '../../../base/records';

const MASK = 'xxx';

// The lists of matches are strict: one we cannot read must not turn into "no matches".
const matchSchema = z.object({
	rule_name: z.string(),
	author: text,
	description: text,
	reference: text,
	yarahub_uuid: text,
	tlp: text,
});
const matches = z.array(matchSchema).nullish();

const unpacked = z
	.array(
		z.object({
			unpacked_file_name: text,
			unpacked_md5: text,
			unpacked_sha256: text,
			unpacked_yara_matches: matches,
		}),
	)
	.nullish();

export const findingsSchema = z.object({
	static_results: matches,
	clamav_results: z.array(z.string()).nullish(),
	unpack_results: unpacked,
	unpacker_results: unpacked,
	unpacked_results: unpacked,
});

type RuleMatch = z.infer<typeof matchSchema>;
export type Findings = z.infer<typeof findingsSchema> & { clamavOff: boolean; unpackOn: boolean };

type UnpackedFile = Record<'file_name' | 'sha256_hash' | 'md5_hash', string | null> & {
	yara_matches: string[];
};

export type Matches = {
	yara_matches: string[] | null;
	yara_match_details: RuleMatch[] | null;
	masked_match_count: number | null;
	clamav_matches: string[] | null;
	matched: boolean | null;
	unpacked_files: Array<{ file_name: string | null; sha256_hash: string | null }> | null;
	unpacked_file_details: UnpackedFile[] | null;
};

const NOT_CHECKED: Matches = {
	yara_matches: null,
	yara_match_details: null,
	masked_match_count: null,
	clamav_matches: null,
	matched: null,
	unpacked_files: null,
	unpacked_file_details: null,
};

function unpackedFiles(task: Findings): NonNullable<z.infer<typeof unpacked>> {
	return (
		[task.unpack_results, task.unpacker_results, task.unpacked_results].find(
			(list) => list?.length,
		) ?? []
	);
}

function yaraMatches(task: Findings): RuleMatch[] {
	const inner = unpackedFiles(task).flatMap((file) => file.unpacked_yara_matches ?? []);
	return [...(task.static_results ?? []), ...inner];
}

/** The matches of one or more finished tasks. Of none, nothing is known. */
export function mergeMatches(tasks: Findings[]): Matches {
	if (tasks.length === 0) return NOT_CHECKED;
	const isMasked = (match: RuleMatch): boolean => match.rule_name === MASK;
	const perTask = tasks.map(yaraMatches);
	const named = distinctBy(
		perTask.flat().filter((match) => !isMasked(match)),
		(match) => match.rule_name,
	);
	// Masked matches cannot be told apart, and each rescan repeats them: a sum would inflate.
	const masked = perTask.reduce((most, all) => Math.max(most, all.filter(isMasked).length), 0);
	const signatures = distinct(tasks.flatMap((task) => task.clamav_results ?? []));
	const clamavRan = signatures.length > 0 || tasks.some((task) => !task.clamavOff);
	const files = distinctBy(
		tasks.flatMap(unpackedFiles).map((file) => ({
			file_name: file.unpacked_file_name,
			sha256_hash: file.unpacked_sha256,
			md5_hash: file.unpacked_md5,
			yara_matches: (file.unpacked_yara_matches ?? [])
				.filter((match) => !isMasked(match))
				.map((match) => match.rule_name),
		})),
		(file) => file.sha256_hash ?? file.file_name,
	);
	return {
		yara_matches: named.map((match) => match.rule_name),
		yara_match_details: named,
		masked_match_count: masked,
		clamav_matches: clamavRan ? signatures : null,
		matched: named.length + masked + signatures.length > 0,
		unpacked_files: files.map(({ file_name, sha256_hash }) => ({ file_name, sha256_hash })),
		unpacked_file_details: files,
	};
}
