import { execFileSync } from 'node:child_process';
import {
	chmodSync,
	chownSync,
	existsSync,
	mkdirSync,
	mkdtempSync,
	readFileSync,
	renameSync,
	rmSync,
	writeFileSync,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';

import { accepts, Daemon, eventually, freePort } from './processes';

const PROGRAM = '/usr/sbin/dovecot';
const LOGIN = { user: 'phishing', password: 'a-throwaway-mailbox' };

export const HAS_DOVECOT = existsSync(PROGRAM) && existsSync('/usr/lib/dovecot/imap');

/** Dovecot reads no mail as root, and takes no login as root either. */
const account = process.getuid?.() === 0 ? 'nobody' : userInfo().username;
const idOf = (flag: string) => execFileSync('id', [flag, account], { encoding: 'utf8' }).trim();

const configOf = (folder: string, port: number) => `
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
mail_debug = yes
protocols = imap
listen = 127.0.0.1
ssl = no
default_login_user = ${account}
default_internal_user = ${account}
default_internal_group = ${idOf('-gn')}
first_valid_uid = 1
mail_location = maildir:${folder}/mail
passdb {
  driver = static
  args = password=${LOGIN.password}
}
userdb {
  driver = static
  args = uid=${idOf('-u')} gid=${idOf('-g')} home=${folder}/mail
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`;

/** One mailbox on the system's Dovecot 2.3, on loopback and in a throwaway folder. */
export async function startMailbox() {
	const port = await freePort();
	const folder = mkdtempSync(join(tmpdir(), 'abusech-dovecot-'));
	const handOver = (path: string) => chownSync(path, Number(idOf('-u')), Number(idOf('-g')));
	chmodSync(folder, 0o755);
	for (const name of ['mail', 'mail/new', 'mail/cur', 'mail/tmp']) {
		mkdirSync(join(folder, name));
		handOver(join(folder, name));
	}
	const config = join(folder, 'dovecot.conf');
	writeFileSync(config, configOf(folder, port));
	const dovecot = new Daemon(PROGRAM, ['-F', '-c', config]);
	await dovecot.ready('Dovecot', () => accepts(port));

	let delivered = 0;
	return {
		credential: { ...LOGIN, host: '127.0.0.1', port, secure: false },
		/** Publishing is asynchronous, and n8n notices only the mails that come once it has connected. */
		opened: () =>
			eventually('a client', () => readFileSync(join(folder, 'log')).includes('Mailbox opened')),
		deliver(mail: Buffer) {
			const name = `${++delivered}.sandbox`;
			const draft = join(folder, 'mail/tmp', name);
			writeFileSync(draft, mail);
			handOver(draft);
			renameSync(draft, join(folder, 'mail/new', name));
		},
		async stop() {
			await dovecot.stop();
			rmSync(folder, { recursive: true, force: true });
		},
	};
}
