/** A link that passed through a redirector is encoded more than once. */
export function withoutPercentEscapes(text: string): string {
	return text.replace(/%(?:25)*([\da-f]{2})/gi, (_, hex: string) =>
		String.fromCharCode(parseInt(hex, 16)),
	);
}
