import { z } from 'zod';

import { distinct } from '../base/distinct';
import { field, nameList } from './field';

export const passwords = field(
	{
		displayName: 'Passwords',
		type: 'string',
		typeOptions: { password: true },
		default: '',
		description:
			'Passwords to try on archives and PDFs, separated by commas. The password "infected" and those that a mail offers are always tried. None is sent.',
	},
	// A password may hold a comma itself, so a text is also tried whole.
	z
		.preprocess(
			(given) => ({
				whole: [given].flat().filter((each) => typeof each === 'string'),
				split: given,
			}),
			z.object({ whole: z.array(z.string()), split: nameList }),
		)
		.transform(({ whole, split }) => distinct([...split, ...whole])),
);
