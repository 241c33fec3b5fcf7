import { once } from 'node:events';
import { connect, createServer, Socket, type AddressInfo } from 'node:net';

// Should the guard ever fail, this keeps the name from being looked up.
const lookup = () => {
	throw new Error('The guard let it through');
};

test('a connection to anything but loopback is refused before it is made', () => {
	const target = { host: 'service.invalid', port: 443, lookup };
	expect(() => connect(target)).toThrow('loopback only');
	expect(() => new Socket().connect(target)).toThrow('loopback only');
});

test('a connection to loopback is made', async () => {
	const server = createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
	await once(server, 'listening');
	const [greeting] = await once(
		connect((server.address() as AddressInfo).port, '127.0.0.1'),
		'data',
	);
	server.close();
	expect(String(greeting)).toBe('hello');
});
