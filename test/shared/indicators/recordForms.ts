// One event, written in each form that the reader of records knows.

export type FlatEvent = Record<string, string | number>;

const entriesOf = (event: FlatEvent) =>
	Object.entries(event).map(([key, value]) => [key, String(value)]);
const xml = (text: string) =>
	text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function table(separator: string, quoted: RegExp) {
	const cell = (text: string) => (quoted.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
	return (event: FlatEvent) =>
		[
			['time', ...Object.keys(event)],
			['09:00:01', ...Object.values(event).map(String)],
		]
			.map((cells) => cells.map(cell).join(separator))
			.join('\r\n');
}

function windowsEvent(lineBreak: string) {
	return (event: FlatEvent) =>
		[
			"<Event xmlns='http://schemas.example/win/2004/08/events/event'>",
			...['<System>', '<Level>4</Level>', '</System>', '<EventData>'],
			...entriesOf(event).map(([key, value]) => `<Data Name='${key}'>${xml(value)}</Data>`),
			...['</EventData>', '</Event>'],
		].join(lineBreak);
}

const pairs = (event: FlatEvent) =>
	entriesOf(event)
		.map(([key, value]) => `${key}=${/[\s",;|^{}]/.test(value) ? JSON.stringify(value) : value}`)
		.join(' ');
const block = (separator: string) => (event: FlatEvent) =>
	entriesOf(event)
		.map(([key, value]) => key + separator + value)
		.join('\r\n');

export const FORMS: Record<string, (event: FlatEvent) => string> = {
	'a line of JSON': (event) => JSON.stringify(event),
	'JSON over several lines': (event) => JSON.stringify([event], null, 2),
	'JSON after a syslog header': (event) => `<134>Jan 5 10:00:00 fw app: ${JSON.stringify(event)}`,
	'JSON in a string': (event) => JSON.stringify({ log: JSON.stringify(event) }),
	'key=value': pairs,
	CSV: table(',', /[",\n]/),
	'CSV with semicolons and quotes': table(';', /^/),
	'a table with tabs': table('\t', /["\t\n]/),
	'event XML': windowsEvent(''),
	'event XML over several lines': windowsEvent('\r\n  '),
	'a block': block(': '),
	'a block with tabs': block(':\t\t'),
	'a block in a string': (event) => JSON.stringify({ Message: block(': ')(event) }),
};
