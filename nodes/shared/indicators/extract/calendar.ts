import { substitute, type Substitution } from '../parse/substitution';

const ICALENDAR: Substitution[] = [
	// Long lines are folded anywhere, even inside a link.
	[/\r?\n[ \t]/g, ''],
	// Identifiers look like addresses, and the attendees are the recipients.
	[/^(?:UID|RELATED-TO|PRODID|ATTENDEE)[:;].*/gim, ''],
	[/\\([n,;\\])/gi, (_, sign) => (sign.toLowerCase() === 'n' ? '\n' : sign)],
];

/** The text of an invitation, without the notation of iCalendar. */
export function calendarText(source: string): string {
	return substitute(source, ICALENDAR);
}
