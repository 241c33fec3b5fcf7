// Writes packets to a capture file, so that a sensor can judge rules with no network at all.

const CLIENT = '192.168.1.10';
const RESOLVER = '198.51.100.53';
const [SYN, ACK, PUSH, FIN] = [0x02, 0x10, 0x08, 0x01];
const [TCP, UDP] = [6, 17];
/** Packets begin with their IP header. */
const LINK_TYPE_RAW = 101;

const u16 = (value: number) => Buffer.from([value >> 8, value & 255]);
const u32 = (value: number) => Buffer.concat([u16(value >>> 16), u16(value & 0xffff)]);
const join = (...parts: Array<Buffer | number[]>) =>
	Buffer.concat(parts.map((part) => Buffer.from(part)));
const withLength = (content: Buffer) => join(u16(content.length), content);

/** Checksums stay 0, so the sensor must be told to ignore them. */
function ipPacket(from: string, to: string, protocol: number, segment: Buffer) {
	const addresses = `${from}.${to}`.split('.').map(Number);
	return join(
		[0x45, 0],
		u16(20 + segment.length),
		[0, 0, 0, 0, 64, protocol, 0, 0],
		addresses,
		segment,
	);
}

/** The packets of one exchange, given the client's port, by which its alerts can be told. */
export type Flow = (clientPort: number) => Buffer[];

export const datagram =
	(server: string, port: number, data: Buffer): Flow =>
	(clientPort) => [
		ipPacket(
			CLIENT,
			server,
			UDP,
			join(u16(clientPort), u16(port), u16(8 + data.length), [0, 0], data),
		),
	];

export const connection =
	(server: string, port: number, data = Buffer.from('hello')): Flow =>
	(clientPort) => {
		const segment = (
			ports: number[],
			seq: number,
			ack: number,
			flags: number,
			body = Buffer.of(),
		) => join(...ports.map(u16), u32(seq), u32(ack), [0x50, flags, 255, 255, 0, 0, 0, 0], body);
		const out = (seq: number, ack: number, flags: number, body?: typeof data) =>
			ipPacket(CLIENT, server, TCP, segment([clientPort, port], seq, ack, flags, body));
		const back = (seq: number, ack: number, flags: number) =>
			ipPacket(server, CLIENT, TCP, segment([port, clientPort], seq, ack, flags));
		const end = 1 + data.length;
		return [
			...[out(0, 0, SYN), back(0, 1, SYN | ACK), out(1, 1, ACK)],
			...[out(1, 1, PUSH | ACK, data), back(1, end, ACK)],
			...[out(end, 1, FIN | ACK), back(1, end + 1, FIN | ACK), out(end + 1, 2, ACK)],
		];
	};

export function dnsQuery(name: string): Flow {
	const labels = name.split('.').map((label) => join([label.length], Buffer.from(label)));
	const header = [0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0];
	return datagram(RESOLVER, 53, join(header, ...labels, [0, 0, 1, 0, 1]));
}

export function httpRequest(host: string, target: string, port = 80): Flow {
	const request = `GET ${target} HTTP/1.1\r\nHost: ${host}\r\n\r\n`;
	return connection('203.0.113.80', port, Buffer.from(request));
}

export function tlsHello(name: string): Flow {
	const serverName = join([0, 0], withLength(withLength(join([0], withLength(Buffer.from(name))))));
	// The version, the random bytes, no session, one cipher suite and no compression.
	const hello = join(
		[3, 3],
		Buffer.alloc(32, 7),
		[0, 0, 2, 0xc0, 0x2f, 1, 0],
		withLength(serverName),
	);
	const record = join([22, 3, 1], withLength(join([1, 0], withLength(hello))));
	return connection('203.0.113.80', 443, record);
}

/** In pcap's format. The flows' client ports count up from `firstPort`. */
export function captureOf(flows: Flow[], firstPort: number) {
	const header = join(
		u32(0xa1b2c3d4),
		u16(2),
		u16(4),
		u32(0),
		u32(0),
		u32(65535),
		u32(LINK_TYPE_RAW),
	);
	const records = flows
		.flatMap((flow, at) => flow(firstPort + at))
		.map((packet, at) =>
			join(u32(1_700_000_000), u32(at), u32(packet.length), u32(packet.length), packet),
		);
	return join(header, ...records);
}
