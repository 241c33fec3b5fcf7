import { decodeWords } from '../../base/mime';
import type { FilePart } from '../reader';

const SENDER_HEADERS = ['from', 'sender', 'reply-to', 'return-path'];
const RECIPIENT_HEADERS = ['to', 'cc', 'bcc'];

/** A quoted name or a comment. Either may show an address that is not the real one. */
const NAME_OR_COMMENT = /(?<!\\)"(?:[^"\\]|\\.){0,1000}"(?!@)|\([^()]*\)/g;

/** The addresses in a header such as To, groups included. */
function addressesIn(header: string): string[] {
	return header
		.replace(NAME_OR_COMMENT, ' ')
		.split(/[,;]/)
		.flatMap((mailbox) => {
			const angled = mailbox.match(/(?<=<)[^<>]*@[^<>]*/g);
			return (angled ?? [mailbox]).flatMap((words) => words.split(/[\s:<>]+/));
		})
		.filter((word) => word.includes('@'));
}

/** A header may be encoded as a whole, and mail clients still show its address. */
function mailboxesIn(header: string): string[] {
	const addresses = addressesIn(header).filter((address) => !address.startsWith('=?'));
	return addresses.length > 0 ? addresses : addressesIn(decodeWords(header));
}

/** The senders, recipients and subject of a mail. `valuesOf` gives a header's values, still encoded. */
export function* headerParts(valuesOf: (name: string) => string[]): Generator<FilePart> {
	for (const name of SENDER_HEADERS) {
		for (const header of valuesOf(name)) {
			for (const address of mailboxesIn(header)) yield { kind: 'sender', name, address };
			// A name is mostly the brand or the person that is imitated, but a link in it can be clicked.
			const words = decodeWords(header).split(/[\s"<>]+/);
			const links = words.filter((word) => /:\/\/|^www\./i.test(word));
			yield { kind: 'text', name, text: links.join(' ') };
		}
	}
	for (const address of RECIPIENT_HEADERS.flatMap(valuesOf).flatMap(mailboxesIn))
		yield { kind: 'recipient', address };
	for (const subject of valuesOf('subject'))
		yield { kind: 'text', name: 'subject', text: decodeWords(subject) };
}
