import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';

/** A stand-in for a mail server, on loopback. It accepts every mail, and only keeps it. */
export async function startSmtp() {
	const mails: string[] = [];
	const server = createServer((socket) => {
		let lines: string[] | undefined;
		const answer = (line: string) => socket.write(`${line}\r\n`);
		answer('220 sandbox');
		createInterface({ input: socket, crlfDelay: Infinity })
			.on('error', () => socket.destroy())
			.on('line', (line) => {
				if (lines && line !== '.') return void lines.push(line.replace(/^\./, ''));
				if (lines) mails.push(lines.join('\r\n'));
				lines = line === 'DATA' ? [] : undefined;
				answer(lines ? '354 Go on' : '250 OK');
			});
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	const { port } = server.address() as AddressInfo;
	return {
		mails,
		credential: { host: '127.0.0.1', port, secure: false, disableStartTls: true },
		stop: () => void server.close(),
	};
}
