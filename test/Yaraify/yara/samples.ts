import { createHash } from 'node:crypto';

import { bytes, numbers } from '../../support/fixtures/documents';

/** The same bytes on every run, with no pattern in them. */
export const noiseOf = (seed: string, length: number) =>
	createHash('shake256', { outputLength: length }).update(seed).digest();

/** The headers of a 32-bit Windows program with one section, which holds no code. */
export function programOf(sectionName: string, section: Buffer, isDll = false) {
	const headers = Buffer.alloc(0x200);
	const put = (at: number, ...fields: Parameters<typeof numbers>) =>
		numbers(...fields).copy(headers, at);
	headers.write('MZ');
	put(0x3c, [4, 0x40]);
	headers.write('PE', 0x40);
	// The file header gives the machine, the sections, the optional header's size and the flags.
	put(0x44, [2, 0x14c], [2, 1]);
	put(0x54, [2, 0xe0], [2, isDll ? 0x2102 : 0x102], [2, 0x10b]);
	// The optional header gives the entry point, the base and the alignments.
	put(0x68, [4, 0x1000]);
	put(0x74, [4, 0x400000], [4, 0x1000], [4, 0x200]);
	headers.write(sectionName, 0x138);
	put(0x140, [4, section.length], [4, 0x1000], [4, section.length], [4, 0x200]);
	return bytes(headers, section);
}

/** Rules in the shapes that published ones have. Rule `n` matches the text `triggerOf(n)`. */
export function generatedRule(n: number) {
	const hex = (part: string, length: number) => noiseOf(`${n} ${part}`, length).toString('hex');
	const pairs = (part: string, length: number) => hex(part, length).replace(/../g, '$& ');
	const conditions = [
		'uint16(0) == 0x5A4D and filesize < 10MB and 3 of them',
		'4 of ($s*) or all of ($code*) or $url',
		'pe.number_of_sections > 2 and 2 of ($s*) and any of ($code*, $url)',
		'any of them and math.entropy(0, filesize) > 7.5',
		`2 of them and hash.md5(0, filesize) != "${hex('md5', 16)}"`,
	];
	return `import "pe"
import "math"
import "hash"
rule family_${n} {
	meta:
		author = "Generated"
		description = "Invented family ${n}"
		yarahub_reference_md5 = "${hex('reference', 16)}"
	strings:
		$trigger = "${triggerOf(n)}"
		$s1 = "\\\\${hex('folder', 4)}\\\\Release\\\\stub.pdb"
		$s2 = "Global\\\\${hex('mutex', 6)}" wide
		$s3 = "cmd /c ${hex('command', 4)}.bat" ascii wide nocase
		$s4 = "/${hex('gate', 5)}/gate.php" fullword
		$s5 = "key_${hex('key', 5)}" ${n % 20 === 0 ? 'xor' : n % 20 === 1 ? 'base64' : 'ascii'}
		$code1 = { 55 8B EC ${pairs('a', 6)}?? ?? ${pairs('b', 5)}}
		$code2 = { ${pairs('c', 5)}[2-12] ( E8 | E9 ) ${pairs('d', 6)}}
		$url = /${hex('host', 4)}[a-z0-9]{4,12}\\.example\\/\\w{1,20}/
	condition:
		$trigger or (${conditions[n % conditions.length]})
}
`;
}

export const triggerOf = (n: number) => `${noiseOf(`trigger ${n}`, 6).toString('hex')} marks it`;
