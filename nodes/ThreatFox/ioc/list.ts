import type { Values } from '../../shared/fields/field';
import type { Result } from '../../shared/fields/output';
import { feedOutputFields, type FeedOutputFields } from '../../shared/lists/feedOutput';
import { feedResults } from '../../shared/lists/feedResults';
import type { Context } from '../../shared/runtime/operation';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import {
	checkFamilies,
	filtersAnything,
	filtersField,
	iocTest,
} from '../../shared/services/threatFox/filters';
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
	const test = list.records.length > 0 && (await iocTest(context.client, input.filters));
	return await feedResults(IOC_FEED, list, test, input, context);
}

/** For the queries that take a limit. Filters come before Limit, so with any we ask for the most. */
export function limitToAsk({ filters, limit = MAX_IOCS }: IocListInput): number {
	return filtersAnything(filters) ? MAX_IOCS : limit;
}
