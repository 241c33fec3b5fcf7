/** The line under a node on the canvas: the label for the stored values of these parameters. */
export function subtitleFrom(parameters: string[], labels: Array<[string[], string]>): string {
	const table = Object.fromEntries(labels.map(([values, label]) => [values.join(), label]));
	const key = parameters.map((name) => `$parameter.${name}`).join(' + "," + ');
	return `={{ (${JSON.stringify(table)})[${key}] }}`;
}
