import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { bytes, zipOf } from '../../support/fixtures/documents';
import { generatedRule, noiseOf, programOf, triggerOf } from './samples';
import { own, scanLocally } from './scanLocally';
import { BROKEN, ONLY_YARA_4, ruleEndingIn } from './sources';

const yara = process.env.ABUSECH_YARA ?? '';

const FILES: Record<string, Buffer> = {
	plain: programOf('.text', Buffer.alloc(0x200, 'Paper Kite ')),
	packed: programOf('UPX1', noiseOf('packed', 0x4000)),
	library: programOf('.text', Buffer.alloc(0x200, '\x55\x8B\xEC\x01\x02\xE8', 'latin1'), true),
	cut: programOf('.text', Buffer.alloc(0x200)).subarray(0, 0x50),
	note: Buffer.from(`a paper kite, paperkites, kite-4711.example and ${triggerOf(7)}`),
	wide: Buffer.from('Paper Kite', 'utf16le'),
	encoded: Buffer.from(`see ${Buffer.from('a Paper Kite flies').toString('base64')}`),
	masked: bytes(
		noiseOf('masked', 99),
		Buffer.from(Buffer.from('Paper Kite').map((byte) => byte ^ 0x5a)),
	),
};
const digest = (algorithm: string, content: Buffer) =>
	createHash(algorithm).update(content).digest('hex');

/** Each matches some of the files, and not all. */
const RULES = {
	text: 'strings: $a = "Paper Kite" condition: $a',
	any_case: 'strings: $a = "paper kite" nocase condition: $a',
	two_bytes: 'strings: $a = "Paper Kite" wide condition: $a',
	whole_word: 'strings: $a = "kite" fullword condition: #a == 2',
	masked: 'strings: $a = "Paper Kite" xor(1-255) condition: $a',
	encoded: 'strings: $a = "Paper Kite" base64 condition: $a',
	code: 'strings: $a = { 55 8B E? [1-3] ( E8 | E9 ) } condition: $a at pe.entry_point',
	expression: 'strings: $a = /kite-\\d{4}\\.(example|test)/ condition: $a in (10..filesize)',
	counted:
		'strings: $a = "Kite" condition: #a > 40 and for all i in (2..#a) : (@a[i] - @a[i - 1] == 11)',
	without: 'strings: $a = "Kite" condition: not $a and filesize < 1KB',
	helped: 'condition: opens_as_program',
	pe_header:
		'condition: pe.machine == pe.MACHINE_I386 and pe.number_of_sections == 1 and pe.entry_point > 0',
	pe_library: 'condition: pe.characteristics & pe.DLL != 0',
	pe_section: 'condition: for any section in pe.sections : (section.name startswith "UPX")',
	math_entropy:
		'condition: math.entropy(pe.sections[0].raw_data_offset, pe.sections[0].raw_data_size) > 7.9',
	math_mean: 'condition: math.in_range(math.mean(0, filesize), 60.0, 110.0)',
	hash_md5: `condition: hash.md5(0, filesize) == "${digest('md5', FILES.note)}"`,
	hash_sha256: `condition: hash.sha256(0x200, 0x200) == "${digest('sha256', FILES.plain.subarray(0x200))}"`,
};

(yara ? describe : describe.skip)('beside YARA itself', () => {
	let folder: string;
	beforeAll(() => void (folder = mkdtempSync(join(tmpdir(), 'yara-'))));
	afterAll(() => rmSync(folder, { recursive: true }));

	test('the same rules match the same files', async () => {
		const ruleText = [
			...Array.from({ length: 20 }, (_, n) => generatedRule(n)),
			'private rule opens_as_program { condition: uint16(0) == 0x5A4D }',
			...Object.entries(RULES).map(([name, body]) => `rule ${name} { ${body} }`),
		].join('\n');
		writeFileSync(join(folder, 'rules.yar'), ruleText);
		mkdirSync(join(folder, 'files'));
		for (const [name, content] of Object.entries(FILES))
			writeFileSync(join(folder, 'files', name), content);
		const output = execFileSync(yara, ['-w', 'rules.yar', 'files'], {
			cwd: folder,
			encoding: 'utf8',
		});
		const theirs = output.trim().replaceAll('files/', '').split('\n');
		for (const name of Object.keys(RULES)) {
			const count = theirs.filter((line) => line.startsWith(`${name} `)).length;
			expect([name, count > 0 && count < Object.keys(FILES).length]).toEqual([name, true]);
		}

		const { matches, complete } = await scanLocally(zipOf(FILES), own(ruleText));
		const ours = (matches as Array<{ rule_name: string; found_in: string }>)
			.filter(({ found_in }) => found_in !== 'file')
			.map(({ rule_name, found_in }) => `${rule_name} ${found_in.replace('file > ', '')}`);
		expect([ours.sort(), complete]).toEqual([theirs.sort(), true]);
	});

	test('it compiles what Deploy only warns of, and nothing that Deploy refuses', () => {
		const compiles = (end: string) => {
			writeFileSync(join(folder, 'rule.yar'), ruleEndingIn(end));
			return spawnSync(yara, ['-w', 'rule.yar', 'rule.yar'], { cwd: folder }).status === 0;
		};
		expect(ONLY_YARA_4.filter((end) => !compiles(end))).toEqual([]);
		expect(BROKEN.filter(([end]) => compiles(end))).toEqual([]);
	});
});
