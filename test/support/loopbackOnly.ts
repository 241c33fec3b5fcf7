import { Socket } from 'node:net';

const LOOPBACK = /^(127\.\d+\.\d+\.\d+|localhost|::1)$/;

/** Takes the arguments of `Socket.connect`, in any of their forms. */
function refuseUnlessLoopback(args: unknown[]) {
	const [first, second] = args.flat();
	const host = typeof first === 'object' ? (first as { host?: string }).host : second;
	if (typeof host === 'string' && !LOOPBACK.test(host)) {
		throw new Error(`Tests may connect to loopback only, not to ${host}`);
	}
}

// A proxy on loopback would carry a request further.
for (const name of Object.keys(process.env)) {
	if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name];
}

const GUARDED = Symbol.for('loopback only');

// Jest runs this for every test file, but the process has one Socket.
if (!(GUARDED in Socket)) {
	const connect = Socket.prototype.connect;
	Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
		refuseUnlessLoopback(args);
		return Reflect.apply(connect, this, args);
	};
	Object.assign(Socket, { [GUARDED]: true });
}
