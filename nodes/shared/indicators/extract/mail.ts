// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- the MIME parser is a dependency
import type PostalMime from 'postal-mime';

import { sha256InTurns } from '../../base/digest';
import { excerpt, Failure } from '../../base/failure';
import { formatBytes } from '../../base/limits';
import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { classifyObserved, type Indicator } from '../parse/classify';
import { headerStart, notAMail } from './mailFile';
import { collectOtherSide, type ParserInternals } from './mimeParts';
import { segmentsOf } from './pastedMail';
import { scanInTurns, type Collector } from './scanInTurns';
import { Occurrences, type Extraction } from './occurrences';

export const MAX_MAIL_BYTES = 50 * 1024 * 1024;
const MAX_MAIL_DEPTH = 10;

const SENDER_HEADERS = ['from', 'sender', 'reply-to', 'return-path'];
const MAIL_TYPES = ['message/rfc822', 'message/global', 'text/rfc822-headers'];
const ENCODED_WORDS =
	/=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=(?:\s*=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=)*/gi;

let library: typeof PostalMime | undefined;

/** Loaded on first use, so that n8n's start does not wait for it. */
function postalMime(): typeof PostalMime {
	// eslint-disable-next-line @typescript-eslint/no-require-imports, @n8n/community-nodes/no-restricted-imports -- the MIME parser is a dependency
	return (library ??= require('postal-mime') as typeof PostalMime);
}

interface Mail extends PostalMime.Email {
	/** The raw body of each multipart whose boundary never occurs. */
	unsplitBodies: string[];
}

async function parse(content: Buffer | string): Promise<Mail> {
	const parser = new (postalMime())({ forceRfc822Attachments: true });
	const internals = parser as unknown as ParserInternals;
	// It never lets the event loop turn, even for a stream, but it does await each line.
	const processLine = internals.processLine.bind(parser);
	internals.processLine = (...line) =>
		turnIsOver() ? nextTurn().then(() => processLine(...line)) : processLine(...line);
	const unsplitBodies: string[] = [];
	const collectNode = internals.collectNode.bind(parser);
	internals.collectNode = (node, ...context) => {
		if (!node.contentType.multipart) collectOtherSide(internals, node);
		else if (node.childNodes.length === 0) unsplitBodies.push(node.getTextContent());
		return collectNode(node, ...context);
	};
	// It would also convert HTML parts to text and back, in one long step and only to repeat them.
	internals.renderTextContent = () => {
		for (const type of ['plain', 'html']) {
			const parts = [...internals.textMap.values()].flatMap((entry) => entry[type] ?? []);
			internals.textContent[type] = parts.map(({ value }) => value).join('\n');
		}
	};
	const mail = await parser.parse(content).catch((error: Error) => {
		throw new Failure('input', 'The mail is too complex to read', `${excerpt(error.message)}.`);
	});
	return { ...mail, unsplitBodies };
}

function addressesIn(addresses: PostalMime.Address[]): string[] {
	return addresses.flatMap((entry) => entry.group ?? entry).map(({ address = '' }) => address);
}

/** Bounce addresses can be too long or too odd to be an indicator. Their domain still is one. */
function senderIndicator(address: string): Indicator | undefined {
	const email = classifyObserved(address);
	if (email?.type === 'email') return email;
	return address.includes('@')
		? classifyObserved(address.slice(address.lastIndexOf('@') + 1))
		: undefined;
}

/** Gives the collector for one part of a mail, by the name of that part. */
type CollectorFor = (place: string) => Collector;

async function scanAttachment(
	attachment: PostalMime.Attachment,
	collectorFor: CollectorFor,
	depth: number,
): Promise<void> {
	const content = Buffer.from(attachment.content as ArrayBuffer);
	if (content.length === 0) return;
	const isMail =
		MAIL_TYPES.includes(attachment.mimeType) || /\.eml$/i.test(attachment.filename ?? '');
	const start = isMail ? headerStart(content) : undefined;
	const name = excerpt(attachment.filename || (isMail ? 'attached mail' : 'attachment'));
	if (start === undefined)
		return void collectorFor(name)({ type: 'sha256', value: await sha256InTurns(content) });
	if (depth >= MAX_MAIL_DEPTH) {
		const fault = `The mail has mails attached more than ${MAX_MAIL_DEPTH} deep`;
		throw new Failure('input', fault, 'Save the innermost mail as an .eml file, and check that.');
	}
	const inner = await parse(content.subarray(start));
	await scanMail(inner, (place) => collectorFor(`${name} > ${place}`), depth + 1);
}

/** Reads a body as a pasted mail is read, since the parts in it may still be encoded. */
async function scanUnsplitBody(
	body: string,
	collectorFor: CollectorFor,
	depth: number,
): Promise<void> {
	for (const { text, isEncoded } of segmentsOf(body)) {
		if (isEncoded && depth < MAX_MAIL_DEPTH)
			await scanMail(await parse(text), collectorFor, depth + 1);
		else await scanInTurns(text, collectorFor('text'));
	}
}

async function scanMail(mail: Mail, collectorFor: CollectorFor, depth: number): Promise<void> {
	for (const name of SENDER_HEADERS) {
		const headers = mail.headers.filter(({ key }) => key === name);
		const addresses = addressesIn(
			headers.flatMap(({ value }) => postalMime().addressParser(value)),
		);
		await forEachInTurns(addresses, (address) => {
			const sender = senderIndicator(address);
			return !sender || collectorFor(name)(sender);
		});
	}
	// A phish greets its victim by address, and a footer repeats it.
	const recipients = new Set(
		addressesIn([mail.to ?? [], mail.cc ?? [], mail.bcc ?? []].flat()).map((to) =>
			to.toLowerCase(),
		),
	);
	const withoutRecipients: CollectorFor = (place) => {
		const collect = collectorFor(place);
		return (found) => recipients.has(found.value) || collect(found);
	};
	for (const part of ['subject', 'text', 'html'] as const) {
		await scanInTurns(mail[part] ?? '', withoutRecipients(part));
	}
	for (const body of mail.unsplitBodies) await scanUnsplitBody(body, withoutRecipients, depth);
	for (const attachment of mail.attachments) await scanAttachment(attachment, collectorFor, depth);
}

/** The senders of an .eml file, the indicators in its texts, and the hashes of its attachments. */
export async function extractFromMail(content: Buffer, limit: number): Promise<Extraction> {
	if (content.length > MAX_MAIL_BYTES) {
		const fault = `The mail is larger than the limit of ${formatBytes(MAX_MAIL_BYTES)}`;
		throw new Failure('input', fault, 'Check its text and its attachments separately.');
	}
	const start = headerStart(content);
	if (start === undefined) throw notAMail(content);
	const occurrences = new Occurrences(limit);
	const collectorFor: CollectorFor = (place) => (indicator) => {
		occurrences.add(indicator, place);
		return !occurrences.isFull;
	};
	await scanMail(await parse(content.subarray(start)), collectorFor, 0);
	return occurrences.toExtraction();
}

/** Scans one encoded part of a pasted mail. Tells whether `collect` wants more. */
export async function scanMailPart(part: string, collect: Collector): Promise<boolean> {
	let wantsMore = true;
	await scanMail(await parse(part), () => (indicator) => (wantsMore &&= collect(indicator)), 0);
	return wantsMore;
}

/** Decodes each `=?UTF-8?B?…?=`, as in the subject of a pasted mail or in a mail server's log. */
export function decodeEncodedWords(text: string): string {
	return text.replace(ENCODED_WORDS, (words) => postalMime().decodeWords(words));
}
