import { Socket } from 'node:net';

import { refuseUnlessLoopback } from './support/loopbackOnly';

test('every connection passes the guard', () => {
	expect(Socket.prototype.connect.name).toBe('connectToLoopback');
});

test.each([
	[[{ host: 'service.invalid', port: 443 }]],
	[[[{ host: '192.0.2.1' }, null]]],
	[[443, 'service.invalid']],
])('it refuses %j', (args) => expect(() => refuseUnlessLoopback(args)).toThrow('loopback only'));

test('it lets loopback through', () => {
	expect(() => refuseUnlessLoopback([{ host: '127.0.0.1', port: 1 }])).not.toThrow();
});
