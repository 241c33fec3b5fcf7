export class Reference {
	constructor(readonly number: number) {}
}

/** A name is a string here, and a PDF's string is its bytes. */
export type PdfValue = number | string | Buffer | Reference | PdfValue[] | PdfDictionary;
export type PdfDictionary = Map<string, PdfValue>;

const SPACE = /(?:[\0\t\n\f\r ]+|%[^\r\n]*)*/y;
const REFERENCE = /(\d+)[\0\t\n\f\r ]+\d+[\0\t\n\f\r ]+R/y;
const NAME = /\/([^\0\t\n\f\r ()<>[\]{}/%]*)/y;
const NUMBER = /[+-]*(?:\d+\.?\d*|\.\d*)/y;
const KEYWORD = /true|false|null/y;
const HEX_STRING = /<([\da-f\0\s]*)>/iy;
const STRING_SIGN = /\\[^]|[()]/g;
const STRING_ESCAPE = /\\(?:([0-7]{1,3})|\r\n?|\n|([^]))/g;
const ESCAPED: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

const character = (digits: string, radix: number): string =>
	String.fromCharCode(parseInt(digits, radix) & 0xff);

/** Reads the values of a PDF, given as one character a byte. It throws at what is no value. */
export class PdfParser {
	constructor(
		private readonly source: string,
		public at: number,
	) {}

	/** Moves past white space and comments, and past a sticky pattern if it comes next. */
	take(pattern: RegExp): string[] | null {
		SPACE.lastIndex = this.at;
		SPACE.test(this.source);
		pattern.lastIndex = this.at = Math.max(this.at, SPACE.lastIndex);
		const match = pattern.exec(this.source);
		if (match) this.at = pattern.lastIndex;
		return match;
	}

	value(): PdfValue {
		let match;
		if ((match = this.take(NAME)))
			return match[1].replace(/#([\da-f]{2})/gi, (_, code: string) => character(code, 16));
		if ((match = this.take(REFERENCE))) return new Reference(Number(match[1]));
		if ((match = this.take(NUMBER))) return Number(match[0]);
		if (this.take(/<</y)) return this.dictionary();
		if (this.take(/\[/y)) return this.valuesUntil(/\]/y);
		if (this.take(/\(/y)) return this.literalString();
		if ((match = this.take(HEX_STRING)))
			return Buffer.from(`${match[1].replace(/[\0\s]/g, '')}0`, 'hex');
		if ((match = this.take(KEYWORD))) return match[0];
		throw new SyntaxError(`The PDF has no value at byte ${this.at}`);
	}

	private valuesUntil(end: RegExp): PdfValue[] {
		const values: PdfValue[] = [];
		while (!this.take(end)) values.push(this.value());
		return values;
	}

	private dictionary(): PdfDictionary {
		const dictionary: PdfDictionary = new Map();
		while (!this.take(/>>/y)) {
			const [key, value] = [this.value(), this.value()];
			if (typeof key !== 'string') throw new SyntaxError('A key in the PDF is no name');
			dictionary.set(key, value);
		}
		return dictionary;
	}

	private literalString(): Buffer {
		const start = (STRING_SIGN.lastIndex = this.at);
		for (let depth = 1; depth > 0;) {
			const sign = STRING_SIGN.exec(this.source)?.[0];
			this.at = sign ? STRING_SIGN.lastIndex : this.source.length;
			if (!sign) throw new SyntaxError('A string in the PDF has no end');
			if (sign.length === 1) depth += sign === '(' ? 1 : -1;
		}
		const text = this.source
			.slice(start, this.at - 1)
			.replace(STRING_ESCAPE, (_, octal?: string, sign: string = '') =>
				octal ? character(octal, 8) : (ESCAPED[sign] ?? sign),
			);
		return Buffer.from(text, 'latin1');
	}
}
