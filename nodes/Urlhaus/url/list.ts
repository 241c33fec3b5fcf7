import type { Values } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { feedOutputFields, type FeedOutputFields } from '../../shared/lists/outputFields';
import type { Context } from '../../shared/runtime/operation';
import { feedItems } from '../../shared/services/feedResults';
import { URL_FEED, urlFiltersField } from '../../shared/services/urlhaus/feed';
import type { UrlList } from '../../shared/services/urlhaus/queries';

type UrlListFields = FeedOutputFields & { filters: typeof urlFiltersField };

export function urlListFields(cap?: number): UrlListFields {
	return { ...feedOutputFields(URL_FEED, cap), filters: urlFiltersField };
}

export async function urlResults(
	list: UrlList,
	input: Values<UrlListFields>,
	context: Context,
): Promise<Result[]> {
	const { items } = await feedItems(URL_FEED, list, input, context.client);
	return items.map((json) => ({ json }));
}
