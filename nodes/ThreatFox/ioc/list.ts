import type { Values } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { feedOutputFields, type FeedOutputFields } from '../../shared/lists/outputFields';
import type { Context } from '../../shared/runtime/operation';
import { filtersAnything } from '../../shared/services/feedFilters';
import { feedItems } from '../../shared/services/feedResults';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, filtersField } from '../../shared/services/threatFox/filters';
import type { IocList } from '../../shared/services/threatFox/queries';
import { MAX_IOCS } from '../../shared/services/threatFox/service';

type IocListFields = FeedOutputFields & { filters: typeof filtersField };
export type IocListInput = Values<IocListFields>;

export function iocListFields(cap?: number): IocListFields {
	return { ...feedOutputFields(IOC_FEED, cap), filters: filtersField };
}

export async function iocResults(
	list: IocList,
	input: IocListInput,
	context: Context,
): Promise<Result[]> {
	await checkFamilies(context.client, input.filters, list.records);
	const { items } = await feedItems(IOC_FEED, list, input, context.client);
	return items.map((json) => ({ json }));
}

/** For the queries that take a limit. Filters come before Limit, so with any we ask for the most. */
export function limitToAsk({ filters, limit = MAX_IOCS }: IocListInput): number {
	return filtersAnything(filters) ? MAX_IOCS : limit;
}
