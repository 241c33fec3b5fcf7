import type { Observable } from '../../shared/indicators/extract/records/observable';
import type { Direction } from '../../shared/indicators/extract/records/recordField';

/** Who talked to whom. `asset` is the address of the other end. */
export type Connection = { direction: Direction | null; asset: string | null };

export const NO_CONNECTION: Connection = { direction: null, asset: null };

/** What comes from the IOC's own port is the reply of its server, whichever end the record puts first. */
export function connectionOf({ side, asset }: Observable, isOwnPort: boolean): Connection {
	if (!side) return NO_CONNECTION;
	const isOutbound = side === 'destination' || isOwnPort;
	const direction = isOutbound ? 'outbound' : side === 'source' ? 'inbound' : null;
	return { direction, asset: asset ?? null };
}

const urgencyOf = ({ direction, asset }: Connection): number =>
	[null, 'inbound', 'outbound'].indexOf(direction) * 2 + (asset ? 1 : 0);

/** Of two hits, the one to act on: a call to a listed host, and one whose asset is known. */
export function moreUrgent(first: Connection, second: Connection): Connection {
	const { direction, asset } = urgencyOf(second) > urgencyOf(first) ? second : first;
	return { direction, asset };
}
