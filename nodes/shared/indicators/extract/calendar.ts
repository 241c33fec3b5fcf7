import { chunksOf } from '../parse/chunks';
import { substitute, type Substitution } from '../parse/substitution';

const ICALENDAR: Substitution[] = [
	// Identifiers look like addresses, and the attendees are the recipients.
	[/^(?:UID|RELATED-TO|PRODID|ATTENDEE)[:;].*/gim, ''],
	[/\\([n,;\\])/gi, (_, sign) => (sign.toLowerCase() === 'n' ? '\n' : sign)],
];

/** An invitation, or a contact card, which has the same notation. */
export function isCalendar(text: string): boolean {
	return /^\s*BEGIN:(?:VCALENDAR|VCARD)/i.test(text.slice(0, 100));
}

/** Long lines are folded anywhere, even inside a link. */
export function unfolded(source: string): string {
	return source.replace(/\r?\n[ \t]/g, '');
}

/** The text of an invitation in chunks, without the notation of iCalendar. */
export function* calendarTexts(source: string): Generator<string> {
	for (const chunk of chunksOf(unfolded(source))) yield substitute(chunk, ICALENDAR);
}
