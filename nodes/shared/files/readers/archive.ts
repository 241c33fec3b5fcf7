import { ByteStream } from '../archives/byteStream';
import { reasonOf, UnpackingError, type ArchiveMember } from '../archives/member';
import { unpackerFor } from '../archives/unpack';
import type { FormatReader, ReadingContext, UnreadReason } from '../reader';
import { archiveFormatOf, indexOfAppendedArchive } from '../signatures';
import { mail } from './mail';
import { isDocument, readDocumentMember } from './office';
import { pdf } from './pdf/pdf';

const COMPRESSED_ENDING = /\.(?:gz|xz|bz2|zst)$/i;
/** WinRAR shows an archive's comment, and 7-Zip does not unpack it. */
const RAR_WITH_COMMENT = /^Rar!.{0,80}CMT/s;

/** The headers can lie, so what really comes out is counted, also when the member then fails. */
async function load(
	member: ArchiveMember,
	context: ReadingContext,
): Promise<{ content: Buffer; reason?: UnreadReason }> {
	const { maxBytes } = context;
	const chunks: Buffer[] = [];
	let size = 0;
	try {
		if ((member.size ?? 0) > maxBytes) throw new UnpackingError('too_large');
		for await (const chunk of member.chunks()) {
			if ((size += chunk.length) > maxBytes) throw new UnpackingError('too_large');
			chunks.push(chunk);
		}
		return { content: Buffer.concat(chunks) };
	} catch (error) {
		const reason = reasonOf(error);
		// What a wrong password gives is noise.
		return { content: Buffer.concat(reason === 'encrypted' ? [] : chunks), reason };
	} finally {
		context.spend(size);
	}
}

/** Any archive, which may be an Office document. A member that cannot be read costs only itself. */
export const archive: FormatReader = {
	accepts: (content) => archiveFormatOf(content) !== undefined,
	async *read(file, context) {
		if (RAR_WITH_COMMENT.test(file.content.toString('latin1', 0, 100)))
			yield { kind: 'unchecked', reason: 'unsupported' };
		const stream = new ByteStream([file.content]);
		const rest = (): Promise<Buffer> => stream.take(Infinity);
		try {
			const unpack = await unpackerFor(stream);
			const members = (await unpack?.(stream, { passwords: context.passwords, hold: rest })) ?? [];
			const isPackage = Array.isArray(members) && isDocument(members);
			for await (const member of members) {
				const { content, reason } = await load(member, context);
				const name = member.name ?? file.name.replace(COMPRESSED_ENDING, '');
				if (!reason)
					yield* isPackage
						? readDocumentMember(name, content)
						: [{ kind: 'file' as const, name, content }];
				else {
					yield { kind: 'unchecked', name: member.name, reason };
					// The start of a file still holds links, but its hash would be no file's.
					yield { kind: 'unwrapped', name: member.name, content };
					if (member.name === undefined) return;
				}
			}
			if (await stream.skipPadding()) yield { kind: 'unwrapped', content: await rest() };
		} catch (error) {
			yield { kind: 'unchecked', reason: reasonOf(error) };
		}
	},
};

/** Archivers open an archive whatever stands before it. In a mail or a PDF it is an attachment. */
export const appendedArchive: FormatReader = {
	accepts: (content) =>
		indexOfAppendedArchive(content) !== undefined &&
		!mail.accepts(content) &&
		!pdf.accepts(content),
	*read({ content, charset }) {
		const start = indexOfAppendedArchive(content);
		yield { kind: 'unwrapped', content: content.subarray(0, start), charset };
		yield { kind: 'unwrapped', content: content.subarray(start) };
	},
};
