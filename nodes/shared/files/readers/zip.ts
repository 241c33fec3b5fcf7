import {
	opensAsZip,
	SAMPLE_PASSWORD,
	whyUnread,
	zipMembers,
	type ZipMember,
} from '../../base/archive';
import type { Budget, Part, Reader, UnreadReason } from '../reader';
import { isOffice, isOpenDocument, readOfficeMember } from './office';

/** The headers can lie, so what really comes out is counted, also when the member then fails. */
async function inflate(member: ZipMember, budget: Budget): Promise<Buffer | UnreadReason> {
	if (member.size > budget.maxBytes) return 'too_large';
	const chunks: Buffer[] = [];
	let size = 0;
	try {
		for await (const chunk of member.chunks()) {
			size += chunk.length;
			if (size > budget.maxBytes) return 'too_large';
			chunks.push(chunk);
		}
		return Buffer.concat(chunks);
	} catch (error) {
		return whyUnread(error);
	} finally {
		budget.spend(size);
	}
}

/** A zip, which may be an Office document. One member that cannot be read costs only itself. */
export const zip: Reader = {
	accepts: opensAsZip,
	async *read({ content: archive }, budget): AsyncGenerator<Part> {
		const members: ZipMember[] = [];
		try {
			for await (const member of zipMembers(archive, SAMPLE_PASSWORD)) members.push(member);
		} catch (error) {
			yield { kind: 'unchecked', reason: whyUnread(error) };
		}
		const isPartlyRead = isOpenDocument(members);
		if (isPartlyRead) yield { kind: 'unchecked', reason: 'unsupported' };
		const isDocument = isPartlyRead || isOffice(members);
		for (const member of members) {
			const { name } = member;
			const content = await inflate(member, budget);
			if (typeof content === 'string') yield { kind: 'unchecked', name, reason: content };
			else if (isDocument) yield* readOfficeMember({ name, content });
			else yield { kind: 'file', name, content };
		}
	},
};
