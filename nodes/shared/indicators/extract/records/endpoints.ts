import { withPort } from '../../parse/address';
import type { Indicator } from '../../parse/classify';
import { agreed, ownsPort, portOf, type RecordField, type Joined } from './recordField';

/** Each address of a record that has one port, with that port. */
export function endpointsIn(fields: RecordField[]): Joined[] {
	const ports = fields.filter(({ role }) => role.isPort);
	const addresses = ports.length > 0 ? fields.filter(({ address, port }) => address && !port) : [];
	const portsOf = ({ role }: RecordField): RecordField[] =>
		ports.filter((port) => ownsPort(role, port.role));
	/** A plain `port` may just as well belong to an address beside it that has no port of its own. */
	const isContested = (port: RecordField, address: string): boolean =>
		/^port$/i.test(port.key.slice(port.role.parent.length)) &&
		addresses.some(
			(other) =>
				other.role.parent === port.role.parent &&
				other.address !== address &&
				/dst|remote|server|target/.test(other.role.endpoint) &&
				portsOf(other).length === 0,
		);
	return addresses.flatMap((first) => {
		const hosts = addresses.filter(({ role }) => role.endpoint === first.role.endpoint);
		if (hosts[0] !== first) return [];
		const own = portsOf(first);
		const [host, port] = [agreed(hosts, ({ address }) => address), agreed(own, portOf)];
		if (!host || !port || own.some((field) => isContested(field, host))) return [];
		const indicator: Indicator = { type: 'ip:port', value: withPort(host, port), host, port };
		// A bare repeat, as in ECS's `related.ip`, would count on any port again.
		const repeats = addresses.filter(
			(field) => field.address === host && !hosts.includes(field) && portsOf(field).length === 0,
		);
		return [{ indicator, hosts: [...hosts, ...repeats], others: own }];
	});
}
