import { forEachInTurns } from '../../../base/turns';
import type { Indicator } from '../../parse/classify';
import { hasFields, type ItemField } from '../itemFields';
import { PairFinder } from './index';

/** Collects an item's fields. A record is the item or an object in an array, with its inner objects. */
export class ItemPairFinder {
	private readonly records = new Map<object, PairFinder<number>>();
	private readonly pairedAddresses = new Map<object | undefined, Array<string | undefined>>();

	add({ value, record, keyInRecord, number }: ItemField): void {
		if (hasFields(value) || !record) return;
		const finder = this.records.get(record) ?? new PairFinder();
		this.records.set(record, finder);
		finder.add(keyInRecord, value, number);
	}

	/** By the number of the field whose address or host they stand for. */
	async pairs(): Promise<Map<number, Indicator[]>> {
		const pairs = new Map<number, Indicator[]>();
		await forEachInTurns(this.records, ([record, finder]) => {
			const found = finder.pairs();
			for (const { indicator, place } of found)
				pairs.set(place, [...(pairs.get(place) ?? []), indicator]);
			const endpoints = found.filter(({ indicator }) => indicator.type === 'ip:port');
			this.pairedAddresses.set(
				record,
				endpoints.map(({ indicator }) => indicator.host),
			);
		});
		return pairs;
	}

	/** Whether it is a bare address that the record also has with its port, as its raw line may repeat it. */
	isPaired({ type, value }: Indicator, record: object | undefined): boolean {
		return type === 'ip' && (this.pairedAddresses.get(record)?.includes(value) ?? false);
	}
}
