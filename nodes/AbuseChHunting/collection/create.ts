import { z } from 'zod';

import { confirmation } from '../../shared/api/answers';
import { optionalTextField, someText, switchField, textField } from '../../shared/fields/field';
import { defineOperation } from '../../shared/runtime/operation';
import { HUNTING } from '../../shared/services/hunting/service';

const MAX_DESCRIPTION = 400;

export const create = defineOperation({
	value: 'create',
	name: 'Create',
	action: 'Create collection',
	description: 'Make a named group for your submissions to abuse.ch',
	query: 'create_collection',
	caveat: null,
	fields: {
		collectionName: textField(
			{
				displayName: 'Collection Name',
				placeholder: 'e.g. phishing-2026',
				description: 'Letters, digits, dots, hyphens and underscores',
			},
			someText.refine(
				(name) => /^[\w.-]+$/.test(name),
				'may hold only letters, digits, dots, hyphens and underscores',
			),
		),
	},
	options: {
		description: optionalTextField(
			{
				displayName: 'Description',
				description: `What the collection is for, in up to ${MAX_DESCRIPTION} characters`,
			},
			z
				.string()
				.refine(
					(text) => [...text].length <= MAX_DESCRIPTION,
					`must be at most ${MAX_DESCRIPTION} characters`,
				),
		),
		anonymous: switchField({
			displayName: 'Anonymous',
			description: 'Whether to leave your name off the collection',
		}),
	},
	async run({ collectionName, options: { description, anonymous } }, { client, once }) {
		const query = {
			query: 'create_collection',
			collection_name: collectionName,
			description,
			anonymous: Number(anonymous),
		};
		const answer = await once('create', () => client.write(HUNTING, query, confirmation));
		// The answer is undocumented, so whatever it carries is passed on.
		return [
			{ json: { created: true, collection_name: collectionName, data: answer.data ?? null } },
		];
	},
});
