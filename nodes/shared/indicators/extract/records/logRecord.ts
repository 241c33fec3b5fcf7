import { perObject } from '../../../base/memoized';
import type { Indicator } from '../../parse/classify';
import { wholeIndicator } from '../../parse/typedList';
import { endpointsIn } from './endpoints';
import type { KeyRole } from './keyRoles';
import type { Observable } from './observable';
import { recordField, type Joined, type RecordField } from './recordField';
import { isOwnName, sideOf, withSide } from './sides';
import { urlsIn } from './urls';

/** A record with more addresses, ports and parts of URLs is a table, and joining it is quadratic. */
const MAX_FIELDS = 200;

/**
 * In a phrase, a path or a query, an indicator is only mentioned, and has not its key's side. A long
 * list is tested once, and not for each of its entries.
 */
const onlyMentions = perObject(({ text }: RecordField) => ({
	urls: /\s|^\//.test(text),
	others: /[\s?=]|\/[a-z/]/i.test(text),
}));

/**
 * The fields of one event, in whatever form it was written. Logs keep an address and its port, or a
 * host and its path, in separate fields. A wrong pair is worse than none, so whatever has two
 * readings is left apart.
 */
export class LogRecord {
	private readonly fields: RecordField[] = [];
	private found?: Joined[];
	private unwanted?: string[];

	/** An object in an array is a record of its own, inside that of the array. */
	constructor(private readonly outer?: LogRecord) {}

	/** A key may repeat, and may be a dot path. All fields are added before any is read. */
	add(key: string, value: unknown): RecordField | undefined {
		const field = recordField(key, value);
		if (field && this.fields.length <= MAX_FIELDS) this.fields.push(field);
		return field;
	}

	/** The pairs that stand for this field's host. */
	pairsAt(field: RecordField): Observable[] {
		return this.pairs(({ hosts }) => hosts.includes(field));
	}

	/** For a field that a user names: the pairs that it went into, or else its value if that has a side. */
	named(field: RecordField): Observable[] {
		const pairs = this.pairs(({ hosts, others }) => [...hosts, ...others].includes(field));
		const whole = pairs.length === 0 && this.tellsOf(field) && wholeIndicator(field.text);
		return whole ? [this.observe(whole, field)] : pairs;
	}

	/** An indicator that was found in a field, with the side that the field gives it. */
	observe(indicator: Observable, field?: RecordField): Observable {
		if (!field || indicator.side) return indicator;
		if (onlyMentions(field)[indicator.type === 'url' ? 'urls' : 'others']) return indicator;
		return withSide(indicator, field, this.around(field));
	}

	/** Whether it is a part of a pair's host, or a single value with a side. */
	tellsOf(field: RecordField): boolean {
		if (this.pairsAt(field).length > 0) return true;
		const { role, text } = field;
		const isHost = (role.side ?? role.request) !== undefined && /^[^\s/](?=.*[.:)])\S+$/.test(text);
		return isHost && sideOf(field, this.around(field)).side !== undefined;
	}

	/**
	 * Whether it is not to be looked up: it is a device's or a user's own name, or a bare address that
	 * the record also has with its port, as its raw line may repeat it.
	 */
	rulesOut({ type, value }: Indicator, field?: RecordField): boolean {
		if (type === 'ip') return this.repeats.includes(value);
		if (type !== 'domain' && type !== 'email') return false;
		// A name that is defanged is meant as an indicator.
		if (field && isOwnName(field, this.related)) return !field.text.includes('[.]');
		const isAskedFor = field?.role.request && !field.role.side;
		return !isAskedFor && this.repeats.includes(value);
	}

	/** Whether a value may hold something that `rulesOut`. */
	mayRepeat(text: string): boolean {
		const lower = this.repeats.length > 0 ? text.toLowerCase() : '';
		return this.repeats.some((value) => lower.includes(value));
	}

	private get related(): RecordField[] {
		return this.fields.length > MAX_FIELDS ? [] : this.fields;
	}

	/** A list of the questions of a DNS query leaves it to the outer record to say who asked. */
	private around({ role }: RecordField): RecordField[] {
		const hasEnds = this.related.some((field) => field.role.side && field.address);
		if (hasEnds || role.request !== 'certain' || !this.outer) return this.related;
		return [...this.related, ...this.outer.related];
	}

	private get joined(): Joined[] {
		const { related } = this;
		return (this.found ??= related.length < 2 ? [] : [...endpointsIn(related), ...urlsIn(related)]);
	}

	private pairs(test: (pair: Joined) => boolean): Observable[] {
		return this.joined.filter(test).map(({ indicator, hosts: [host] }) => {
			// With its path beside it, even a plain `host` is a request's.
			const role: KeyRole = { ...host.role, request: 'certain', side: undefined };
			return withSide(indicator, indicator.type === 'url' ? { ...host, role } : host, this.related);
		});
	}

	/** The addresses that have a port here, and the own names. */
	private get repeats(): string[] {
		return (this.unwanted ??= [
			...this.joined.flatMap(({ indicator }) =>
				indicator.type === 'ip:port' ? (indicator.host ?? []) : [],
			),
			...this.fields.flatMap((field) =>
				isOwnName(field, this.related) ? field.text.toLowerCase() : [],
			),
		]);
	}
}
