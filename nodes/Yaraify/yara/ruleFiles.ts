import { unzip } from '../../shared/base/archive';
import { mapInTurns } from '../../shared/base/turns';
import { declaresRule } from './tokens';

/** The files of the rules archive that hold rules. */
export async function ruleFilesIn(zip: Buffer): Promise<Array<{ name: string; text: string }>> {
	const files = await mapInTurns(await unzip(zip), ({ name, content }) => {
		const text = new TextDecoder().decode(content);
		return /\.yara?$/i.test(name) || declaresRule(text) ? [{ name, text }] : [];
	});
	return files.flat();
}
