import type { Indicator } from '../../parse/classify';

/** `remote` is the far end of a connection, where the record does not say who opened it. */
export type Side = 'source' | 'destination' | 'remote';

/** An indicator, with what its record says about who talked to whom. */
export interface Observable extends Indicator {
	/** A name that was asked for is a destination. */
	side?: Side;
	/** The address of the other end. */
	asset?: string;
}

/**
 * How much it says. An address with its port says most as a source, which matches on any port and
 * is still outbound on the IOC's own.
 */
function weightOf({ type, side, asset }: Observable): number {
	if (!side) return 0;
	const best: Side = type === 'ip:port' ? 'source' : 'destination';
	return (side === best ? 4 : side === 'remote' ? 1 : 2) + (asset ? 0.5 : 0);
}

/** Of two mentions of one value, the one that its result is to show. */
export function moreTelling(first: Observable, second: Observable): Observable {
	return weightOf(second) > weightOf(first) ? second : first;
}
