import type { IDataObject } from 'n8n-workflow';

import { isRecord } from '../base/records';
import { passwordsOfferedIn } from '../indicators/extract/passwords';

const MAX_MAIL_TEXT = 500_000;

/** After a mail node, the text that offers a password is in the item and not in its files. */
export function passwordsInItem({
	subject,
	text,
	textPlain,
	html,
	textHtml,
	body,
}: IDataObject): string[] {
	const texts = [subject, text, textPlain, html, textHtml, isRecord(body) && body.content]
		.filter((each) => typeof each === 'string')
		.map((each) => each.slice(0, MAX_MAIL_TEXT).replace(/<[^<>]*>|&\w{2,8};/g, ' '));
	return passwordsOfferedIn(texts.join('\n'));
}
