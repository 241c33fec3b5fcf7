import { chunksOf, MAX_CHUNK_LENGTH } from '../../shared/indicators/parse/chunks';

/** A line, or a stretch of one that is too long to be parsed at once. */
export interface Line {
	number: number;
	text: string;
}

/** Cuts a stream of text into the lines that an editor shows, and holds at most one chunk of it. */
export class LineSplitter {
	private readonly decoder: InstanceType<typeof TextDecoder>;
	private rest = '';
	private endedWithCr = false;
	/** How many lines are complete. */
	count = 0;

	constructor(charset: string) {
		this.decoder = new TextDecoder(charset);
	}

	add(bytes: Buffer): Line[] {
		const decoded = this.decoder.decode(bytes, { stream: true });
		if (!decoded) return [];
		const text = this.rest + (this.endedWithCr && decoded[0] === '\n' ? decoded.slice(1) : decoded);
		this.endedWithCr = decoded.endsWith('\r');
		const lines: Line[] = [];
		for (const line of text.split(text.includes('\r') ? /\r\n?|\n/ : '\n')) {
			const number = ++this.count;
			if (line.length <= MAX_CHUNK_LENGTH) lines.push({ number, text: line });
			else for (const chunk of chunksOf(line)) lines.push({ number, text: chunk });
		}
		// The last one has not ended yet.
		this.count--;
		this.rest = lines.pop()?.text ?? '';
		return lines;
	}

	/** A last line that has no line break. */
	end(): Line[] {
		return this.rest ? [{ number: ++this.count, text: this.rest }] : [];
	}
}
