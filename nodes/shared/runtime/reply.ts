import type { IDataObject } from 'n8n-workflow';

import type { Failure, FailureDetails } from '../base/failure';
import { render } from '../report/render';

/** What the sender can mend, by the parameter that their input fills. */
const ADVICE: Record<string, string | undefined> = {
	binaryPropertyName: 'The file is empty, missing or too large. Go back and choose another.',
	value: 'Go back and enter one address, domain, URL or file hash.',
	text: 'The text is missing or too long. Go back and change it.',
	source: 'What you sent is too large. Go back and send less.',
};

const OUR_FAULT =
	'The check failed on our side, so nothing is known about what you sent. Try again later, or tell the team that runs this form.';

/**
 * What to answer to whoever sent the item through a form or a webhook. An error's own words are for
 * the workflow's author, and name settings that the person at a form cannot see.
 */
export function replyDetails({ details }: Failure, item: IDataObject): FailureDetails {
	const advice = ADVICE[details.parameter];
	const status = { response_code: advice ? 400 : 502 };
	if (!('formMode' in item)) return 'webhookUrl' in item ? status : {};
	const lead = [[advice ?? OUR_FAULT]];
	return { ...status, html: render({ headline: 'Not checked.', tone: 'warning', lead }, 'html') };
}
