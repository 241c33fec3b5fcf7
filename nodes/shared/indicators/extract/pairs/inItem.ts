import { forEachInTurns } from '../../../base/turns';
import type { Indicator } from '../../parse/classify';
import { hasFields, type ItemField } from '../itemFields';
import { PairFinder } from './index';

/** Collects an item's fields. A record is the item or an object in an array, with its inner objects. */
export class ItemPairFinder {
	private readonly records = new Map<object, PairFinder<number>>();

	add({ value, record, keyInRecord, number }: ItemField): void {
		if (hasFields(value) || !record) return;
		const finder = this.records.get(record) ?? new PairFinder();
		this.records.set(record, finder);
		finder.add(keyInRecord, value, number);
	}

	/** By the number of the field whose address or host they stand for. */
	async pairs(): Promise<Map<number, Indicator[]>> {
		const pairs = new Map<number, Indicator[]>();
		await forEachInTurns(this.records.values(), (finder) => {
			for (const { indicator, place } of finder.pairs())
				pairs.set(place, [...(pairs.get(place) ?? []), indicator]);
		});
		return pairs;
	}
}
