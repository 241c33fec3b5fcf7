import type { FilePart, FormatReader } from '../../reader';
import { ID, readMessage, tagOf, TYPE, type OutlookMessage, type Properties } from './message';

const SIGNATURE = '789f3e22';
const GUID_BYTES = 16;
const FIRST_NAMED_ID = 0x8000;
const MULTIPLE = 0x1000;
const VARIABLE_TYPES = [TYPE.object, TYPE.ansi, TYPE.unicode, TYPE.binary];
/** The fixed types that take more than four bytes: doubles, money, long integers, times and GUIDs. */
const WIDE_TYPES: Partial<Record<number, number>> = {
	5: 8,
	6: 8,
	7: 8,
	0x14: 8,
	0x40: 8,
	0x48: 16,
};

const [NEW_ATTACHMENT, MESSAGE_TABLE, RECIPIENT_TABLE, ATTACHMENT_TABLE] = [
	0x9002, 0x9003, 0x9004, 0x9005,
];
const MESSAGE_LEVEL = 1;
/** Old writers get their checksum wrong, so [MS-OXTNEF] says to ignore it. */
const MESSAGE_CLASSES = [0x8008, 0x0006];
/** The attributes that are older than MAPI, and the property that each stands for. */
const PROPERTY_OF: Partial<Record<number, number>> = {
	0x8004: tagOf(ID.subject, TYPE.ansi),
	0x800c: tagOf(ID.body, TYPE.ansi),
	0x800f: tagOf(ID.attachmentData, TYPE.binary),
	0x8010: tagOf(ID.shortFileName, TYPE.ansi),
	0x9007: tagOf(ID.codePage, TYPE.integer),
};

/** Reads forward, and throws at the end of its bytes. */
class Cursor {
	constructor(private rest: Buffer) {}

	get left(): number {
		return this.rest.length;
	}

	take(length: number): Buffer {
		if (length > this.left) throw new RangeError('The TNEF stream is cut short');
		const taken = this.rest.subarray(0, length);
		this.rest = this.rest.subarray(length);
		return taken;
	}

	number(bytes = 4): number {
		return this.take(bytes).readUIntLE(0, bytes);
	}

	/** A length, so many bytes, and padding to a multiple of four. */
	sized(): Buffer {
		const value = this.take(this.number());
		this.take(Math.min(-value.length & 3, this.left));
		return value;
	}
}

function readProperties(cursor: Cursor, into: Properties): void {
	for (let count = cursor.number(); count > 0; count--) {
		const tag = cursor.number();
		if (tag >>> 16 >= FIRST_NAMED_ID) {
			cursor.take(GUID_BYTES);
			const isNamedByText = cursor.number() === 1;
			if (isNamedByText) cursor.sized();
			else cursor.number();
		}
		const type = tag & 0xffff & ~MULTIPLE;
		const isVariable = VARIABLE_TYPES.includes(type);
		for (let values = isVariable || tag & MULTIPLE ? cursor.number() : 1; values > 0; values--) {
			const value = isVariable ? cursor.sized() : cursor.take(WIDE_TYPES[type] ?? 4);
			// An object, such as an embedded message, opens with the ID of its interface.
			into.set(tag, type === TYPE.object ? value.subarray(GUID_BYTES) : value);
		}
	}
}

/** Tells whether the attribute was whole. */
function readAttribute(message: OutlookMessage, level: number, id: number, data: Buffer): boolean {
	if (id === NEW_ATTACHMENT) message.attachments.push(new Map());
	const owner = level === MESSAGE_LEVEL ? message.properties : message.attachments.at(-1);
	if (!owner) return false;
	const [tag, cursor] = [PROPERTY_OF[id], new Cursor(data)];
	try {
		if (tag) owner.set(tag, data);
		else if (id === MESSAGE_TABLE || id === ATTACHMENT_TABLE) readProperties(cursor, owner);
		else if (id === RECIPIENT_TABLE) {
			for (let rows = cursor.number(); rows > 0; rows--) {
				const recipient: Properties = new Map();
				readProperties(cursor, recipient);
				message.recipients.push(recipient);
			}
		}
		return true;
	} catch {
		return false;
	}
}

const checksumOf = (data: Buffer): number => data.reduce((sum, byte) => (sum + byte) & 0xffff, 0);

/** Outlook's winmail.dat. What stands before any damage still counts. */
export const tnef: FormatReader = {
	accepts: (content) => content.toString('hex', 0, 4) === SIGNATURE,
	async *read({ content }, context): AsyncGenerator<FilePart> {
		const message: OutlookMessage = { properties: new Map(), recipients: [], attachments: [] };
		const cursor = new Cursor(content);
		let isWhole = true;
		try {
			// The signature, and a key that nothing uses.
			cursor.take(6);
			// Some senders add a line break at the end.
			while (cursor.left > 2 || /[^\r\n]/.test(cursor.take(cursor.left).toString('latin1'))) {
				const [level, id] = [cursor.number(1), cursor.number() & 0xffff];
				const data = cursor.take(cursor.number());
				if (!readAttribute(message, level, id, data)) isWhole = false;
				if (cursor.number(2) !== checksumOf(data) && !MESSAGE_CLASSES.includes(id)) isWhole = false;
			}
		} catch {
			isWhole = false;
		}
		if (!isWhole) yield { kind: 'unchecked', reason: 'damaged' };
		yield* readMessage(message, context);
	},
};
