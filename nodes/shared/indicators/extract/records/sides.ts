import { memoized } from '../../../base/memoized';
import { isPrivateHost } from '../../match/hostSet';
import type { Indicator } from '../../parse/classify';
import type { KeySide } from './keyRoles';
import type { Observable, Side } from './observable';
import { agreed, ownsPort, portOf, type RecordField } from './recordField';

// Who talked to whom in one record. A wrong direction is worse than none, so whatever has two
// readings gets none.

/** Systems pick a client's port from this one up. */
const FIRST_CLIENT_PORT = 32_768;

type SideAndAsset = Pick<Observable, 'side' | 'asset'>;

interface End {
	address?: string;
	port?: number;
}

const depthOf = ({ role }: RecordField): number =>
	role.parent ? role.parent.split('.').length : 0;

/** One end of the connection. Of several, that beside `near` counts, or else the outermost. */
function endOn(side: KeySide, near: RecordField, fields: RecordField[]): End | undefined {
	const all = fields.filter(({ role }) => role.side === side && !role.isTranslated);
	// A device also lists its link-local address, by which nobody knows it.
	const addresses = all.filter(({ address }) => address && !address.startsWith('fe80:'));
	const beside = addresses.filter(({ role }) => role.parent === near.role.parent);
	const outermost = Math.min(...addresses.map(depthOf));
	const hosts = beside.length > 0 ? beside : addresses.filter((one) => depthOf(one) === outermost);
	const ports = all.filter(
		({ role }) => role.isPort && ownsPort((hosts[0] ?? { role }).role, role),
	);
	if (hosts.length + ports.length === 0) return undefined;
	return {
		address: agreed(hosts, ({ address }) => address),
		port: agreed(hosts, ({ port }) => port) ?? agreed(ports, portOf),
	};
}

/** Whether the ports show that the first end is a client, and the second its server. */
function isClientOf(client?: End, server?: End): boolean {
	return (client?.port ?? 0) >= FIRST_CLIENT_PORT && (server?.port ?? Infinity) < FIRST_CLIENT_PORT;
}

const isPrivateAddress = memoized(isPrivateHost, 1000);
const isPrivate = (end?: End): boolean => !!end?.address && isPrivateAddress(end.address);

/** A source's or a host's name is a device's own too, when the record shows that device to be ours. */
export function isOwnName(field: RecordField, fields: RecordField[]): boolean {
	const { role, address, text } = field;
	if (address || !text.includes('.')) return false;
	if (role.mayBeOwnName)
		return fields.some(
			(one) => one.role.side === 'local' && (one.role.isOwnName || isPrivate(one)),
		);
	const namesSource = role.side === 'source' && role.urlPart === 'host';
	return role.isOwnName || (namesSource && isPrivate(endOn('source', field, fields)));
}

/** The side of a host that its key calls remote, or nothing at all. */
function sideByRecord(field: RecordField, fields: RecordField[]): Side | undefined {
	const { side, parent } = field.role;
	// A plain `ip` in another object may be anyone's.
	const stating = fields.filter(
		({ direction, role }) => direction && (side || role.parent === parent),
	);
	const stated = agreed(stating, ({ direction }) => direction);
	if (stated) return stated === 'inbound' ? 'source' : 'destination';
	if (side !== 'remote') return undefined;
	const [remote, local] = [endOn('remote', field, fields), endOn('local', field, fields)];
	if (isClientOf(remote, local)) return 'source';
	return isClientOf(local, remote) ? 'destination' : 'remote';
}

/** The device's own address stands in for an end that the record leaves out. */
function assetOn(side: KeySide, near: RecordField, fields: RecordField[]): string | undefined {
	const hasSide = fields.some(({ role }) => role.side === side && !role.isPort);
	const end = hasSide ? endOn(side, near, fields) : endOn('local', near, fields);
	return end?.address;
}

function ofEndpoint(field: RecordField, fields: RecordField[]): SideAndAsset {
	const { side, isPlainAddress } = field.role;
	if (side === 'source') return { side, asset: assetOn('destination', field, fields) };
	if (side === 'destination') return { side, asset: assetOn('source', field, fields) };
	if (side !== 'remote' && (side || !isPlainAddress || !field.address)) return {};
	const found = sideByRecord(field, fields);
	return found ? { side: found, asset: assetOn('local', field, fields) } : {};
}

/** A name or a URL that a client asked for. A sensor also logs it with the server's reply. */
function ofRequest(field: RecordField, fields: RecordField[]): SideAndAsset {
	const [source, destination] = [
		endOn('source', field, fields),
		endOn('destination', field, fields),
	];
	if (isClientOf(destination, source))
		return isPrivate(source) && !isPrivate(destination)
			? {}
			: { side: 'destination', asset: destination?.address };
	const isVisit = isPrivate(destination) && source?.address !== undefined && !isPrivate(source);
	if (isVisit || (field.role.side === 'remote' && sideByRecord(field, fields) === 'source'))
		return {};
	// A plain `url` or `host` may as well be a link in a mail, or a subject of a report.
	const isTraffic =
		field.role.request === 'certain' ||
		isPrivate(source) ||
		fields.some(({ role }) => role.urlPart === 'method');
	return isTraffic ? { side: 'destination', asset: assetOn('source', field, fields) } : {};
}

/** What a record says about the host in one of its fields. */
export function sideOf(field: RecordField, fields: RecordField[]): SideAndAsset {
	const { request, side } = field.role;
	return (request && !(side && field.address) ? ofRequest : ofEndpoint)(field, fields);
}

/** An indicator that is the whole of a field, with its side and the address of the other end. */
export function withSide(
	indicator: Indicator,
	field: RecordField,
	fields: RecordField[],
): Observable {
	const { type, host } = indicator;
	if (!host || type === 'email') return indicator;
	// `source` may well be the link of a report.
	if (type === 'url' && !field.role.request) return indicator;
	const { side, asset } = sideOf(field, fields);
	// New keys after a spread would make V8 build a new class for each.
	return side ? { side, asset: asset === host ? undefined : asset, ...indicator } : indicator;
}
