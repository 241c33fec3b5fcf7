const MAX_ANSWERS = 1000;

/** For a question about short words that repeat, such as keys and endings. */
export function memoized(ask: (word: string) => boolean): (word: string) => boolean {
	const answers = new Map<string, boolean>();
	return (word) => {
		let answer = answers.get(word);
		if (answer === undefined) {
			if (answers.size === MAX_ANSWERS) answers.clear();
			// A copy, since a slice would keep the whole text that it was cut from alive.
			answers.set(structuredClone(word), (answer = ask(word)));
		}
		return answer;
	};
}
