import { isAddress, withPort } from '../parse/address';
import { classify, type Indicator } from '../parse/classify';
import { parentsOf, withoutWww } from '../parse/domain';
import { hostOf } from './iocValue';

/** A fragment never reaches the server, so it does not make another URL. */
function keyOf({ type, value }: Indicator): string {
	return type === 'url' ? value.split('#', 1)[0] : value;
}

function add<T>(index: Map<string, T[]>, key: string, entry: T): void {
	const entries = index.get(key);
	if (entries) entries.push(entry);
	else index.set(key, [entry]);
}

/**
 * Finds what concerns an indicator among listed values, in time that does not grow with the list.
 * It serves a search's answer, the whole recent feed and the false-positive list alike.
 */
export class IocIndex<T> {
	private readonly byValue = new Map<string, T[]>();
	private readonly portsByAddress = new Map<string, T[]>();
	private readonly byHost = new Map<string, T[]>();
	private readonly byParent = new Map<string, T[]>();

	constructor(entries: T[], valueOf: (entry: T) => string) {
		for (const entry of entries) {
			const value = valueOf(entry).trim();
			const indicator = classify(value);
			add(this.byValue, indicator ? keyOf(indicator) : value, entry);
			const host = indicator ? indicator.host : hostOf(value);
			// One bad mailbox says nothing about its provider.
			if (!host || indicator?.type === 'email') continue;
			if (indicator?.type === 'ip:port') add(this.portsByAddress, host, entry);
			add(this.byHost, host, entry);
			if (!isAddress(host)) for (const parent of parentsOf(host)) add(this.byParent, parent, entry);
		}
	}

	/** Entries with exactly this listed value. */
	withValue(value: string): T[] {
		const indicator = classify(value.trim());
		return this.byValue.get(indicator ? keyOf(indicator) : value.trim()) ?? [];
	}

	/** Entries for the indicator itself. A bare address is itself on any port. */
	itself(indicator: Indicator): T[] {
		const key = keyOf(indicator);
		return [
			this.byValue.get(key),
			indicator.type === 'ip' ? this.portsByAddress.get(key) : undefined,
			indicator.schemeGuessed ? this.withValue(key.replace('http:', 'https:')) : undefined,
		].flatMap((entries) => entries ?? []);
	}

	/** Entries that make the indicator listed: itself, and for a URL its domain or address and port. */
	covering(indicator: Indicator): T[] {
		const { type, host = '', port, schemeGuessed } = indicator;
		if (type !== 'url' && type !== 'ip:port') return this.itself(indicator);
		const ports =
			type === 'url' && port ? [port, ...(schemeGuessed && port === 80 ? [443] : [])] : [];
		const keys = [host, ...ports.map((number) => withPort(host, number))];
		return [...this.itself(indicator), ...keys.flatMap((key) => this.byValue.get(key) ?? [])];
	}

	/** Entries on the same host, on a subdomain of it, or on the name without `www.`. */
	near({ host }: Indicator): T[] {
		if (!host) return [];
		const bare = withoutWww(host);
		return [
			this.byHost.get(host),
			this.byParent.get(host),
			bare === host ? undefined : this.byHost.get(bare),
		].flatMap((entries) => entries ?? []);
	}
}
