import type { Values } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { feedOutputFields, type FeedOutputFields } from '../../shared/lists/feedOutput';
import { feedResults } from '../../shared/lists/feedResults';
import type { Context } from '../../shared/runtime/operation';
import { URL_FEED, urlFiltersField, urlTest } from '../../shared/services/urlhaus/feed';
import type { UrlList } from '../../shared/services/urlhaus/queries';

type UrlListFields = FeedOutputFields & { filters: typeof urlFiltersField };

export function urlListFields(cap?: number): UrlListFields {
	return { ...feedOutputFields(URL_FEED, cap), filters: urlFiltersField };
}

export function urlResults(
	list: UrlList,
	input: Values<UrlListFields>,
	context: Context,
): Promise<Result[]> {
	return feedResults(URL_FEED, list, urlTest(input.filters), input, context);
}
