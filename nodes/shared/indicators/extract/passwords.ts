import { distinct } from '../../base/distinct';

const MAX_PASSWORDS = 10;
/** A mail gives its password early, and a log that is full of the word must not take long. */
const MAX_MENTIONS = 50;
const [REACH_BEFORE, REACH_AFTER] = [60, 160];

const MENTION =
	/(?<![a-z])(?:pass(?:word|wort|code|phrase|wd)?|pwd?|pin|code|key|kennwort|mot de passe|contrase[ñn]a|clave|senha|wachtwoord|has[łl]o|heslo|l[öo]senord|[şs]ifre(?:si)?)s?(?![a-z])|пароль|パスワード|密[码碼]|비밀번호/gi;
/** What stands between the word and the password: `password for the file is: 1234`. */
const INTRODUCER = /[:=：]|\s(?:is|ist|lautet|est|es|é|è|-|–|—)\s|[は是为為]/;
const WORD =
	/["'“‘«„「]([^\s"'“”‘’«»「」][^\n"'“”‘’«»「」]{0,62})["'“”’»」]|[^\s:：=、。，]\S{1,63}/g;
const PUNCTUATION = /^[(<[*]+|[.,;:!?)>\]*。，、]+$|[\u3000-\u9FFF].*/g;

/** The words around each mention of a password in a mail, as attempts to open its attachments. */
export class OfferedPasswords {
	/** The lower its rank, the likelier a word is the password. */
	private readonly ranks = new Map<string, number>();
	private mentions = 0;

	/** The likeliest of several mails' words. Among equals, those of an earlier mail come first. */
	static best(offers: OfferedPasswords[]): string[] {
		const ranked = offers.flatMap(({ ranks }) => [...ranks]).sort(([, a], [, b]) => a - b);
		return distinct(ranked.map(([word]) => word)).slice(0, MAX_PASSWORDS);
	}

	findIn(text: string): this {
		for (const { 0: mention, index } of text.matchAll(MENTION)) {
			if (this.mentions++ >= MAX_MENTIONS) break;
			const after = text.slice(index + mention.length, index + mention.length + REACH_AFTER);
			const introducer = INTRODUCER.exec(after);
			if (introducer) this.offer(after.slice(introducer.index + introducer[0].length), 0);
			this.offer(after, 2);
			this.offer(text.slice(Math.max(0, index - REACH_BEFORE), index), 4);
		}
		return this;
	}

	/** The first word gets this rank. Quotes or a digit make any other a close second. */
	private offer(passage: string, firstRank: number): void {
		for (const [at, [written, quoted]] of [...passage.matchAll(WORD)].entries()) {
			if (written.includes('//')) continue;
			const standsOut = quoted !== undefined || /\d/.test(written);
			const rank = (at === 0 ? firstRank : firstRank + 3) + (standsOut ? 0 : at === 0 ? 1 : 4 + at);
			for (const word of quoted ? [quoted] : [written.replace(PUNCTUATION, ''), written])
				if (word) this.ranks.set(word, Math.min(rank, this.ranks.get(word) ?? Infinity));
		}
	}
}

export function passwordsOfferedIn(text: string): string[] {
	return OfferedPasswords.best([new OfferedPasswords().findIn(text)]);
}
