import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { attachment, htmlPart, mail, multipart } from '../../shared/indicators/mails';
import { bytes, pdfOf, zipOf } from '../../support/fixtures/documents';
import { builtIn, ours } from '../../support/host/workflows';
import { bytes as replyOf } from '../../support/sandbox/replies';
import { generatedRule, noiseOf, programOf, triggerOf } from '../../Yaraify/yara/samples';
import { compare, target, timed } from './measure';
import { ROUNDS, type Rig } from './rig';

const RULES = 800;
const MB = 1024 * 1024;
const FLOOR = 'The workflow, with the file unread';

/** Scan Locally beside Debian's `yara`, which is given its rules compiled. */
export async function yara(rig: Rig) {
	const cwd = join(rig.n8n.folder, 'files');
	const command = (name: string, ...args: string[]) => promisify(execFile)(name, args, { cwd });
	const rules = Array.from({ length: RULES }, (_, n) => generatedRule(n));
	rig.sandbox.alwaysAnswer(
		replyOf(zipOf(Object.fromEntries(rules.map((rule, n) => [`${n}.yar`, rule])))),
	);
	writeFileSync(join(cwd, 'rules.yar'), rules.join(''));
	await command('yarac', '-w', 'rules.yar', 'rules.yarc');

	/** The workflow passes on a result only if every rule ran and just the planted one matched. */
	async function contenders(name: string, content: Buffer) {
		writeFileSync(join(cwd, name), content);
		const read = builtIn('Read', 'readWriteFile', 1, { fileSelector: join(cwd, name) });
		const isRight = `$json.complete && $json.rules_loaded === ${RULES} && $json.yara_matches.join() === 'family_7'`;
		const judge = builtIn('Judge', 'set', 3.4, {
			mode: 'raw',
			jsonOutput: `={{ { right: (${isRight}) ? 'yes' : null } }}`,
		});
		const scan = await rig.workflow('right', read, ours('Scan', 'yaraify.file.scanLocal'), judge);
		const floor = await rig.workflow('right', read, judge);
		return { [FLOOR]: () => floor({}, 0), 'Scan Locally': () => scan({}, 1) };
	}

	const words = Buffer.alloc(
		2 * MB,
		'GetProcAddress\0Release\0cmd /c start\0\x55\x8B\xEC\x83\0\0',
		'latin1',
	);
	const program = await contenders(
		'a.exe',
		programOf('.text', bytes(noiseOf('code', 3 * MB), triggerOf(7), words)),
	);
	const pdf = pdfOf({
		link: 'https://bad.example/',
		files: { 'scan.bin': bytes(noiseOf('scan', 200_000), triggerOf(7)) },
	});
	const body = htmlPart('<a href="https://bad.example/a">Open</a> '.repeat(50), 'quoted-printable');
	const onMail = await contenders(
		'a.eml',
		Buffer.from(mail(multipart([body, attachment('invoice.pdf', pdf)]))),
	);

	const first = await compare(`The first scan, which checks and compiles ${RULES} rules`, 1, {
		'Scan Locally': onMail['Scan Locally'],
	});
	const large = await compare('A program of 5 MB', ROUNDS, {
		...program,
		'yara -C': () =>
			timed(rig.sandbox, async () => {
				assert.equal(
					(await command('yara', '-C', 'rules.yarc', 'a.exe')).stdout,
					'family_7 a.exe\n',
				);
			}),
	});
	const ordinary = await compare('An ordinary mail with a PDF', ROUNDS, onMail);

	const net = (rows: typeof ordinary) => rows['Scan Locally'].seconds - rows[FLOOR].seconds;
	target("5 MB, times yara's time", net(large) / large['yara -C'].seconds, 'under', 3);
	target('The mail, in s', net(ordinary), 'under', 0.3);
	for (const [name, rows] of Object.entries({
		'The first scan': first,
		'5 MB': large,
		'The mail': ordinary,
	}))
		target(`${name}, freeze in s`, rows['Scan Locally'].freezeSeconds!, 'under', 0.1);
}
