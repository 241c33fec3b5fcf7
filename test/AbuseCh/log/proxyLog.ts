import { iocRecord, hashOf } from '../../support/sandbox/records';
import { seededRandom } from '../../support/seeded';

// An invented proxy log and list, with what makes real ones slow to search: names and addresses
// that share little, escapes in many links, and busy hosts that also serve listed URLs.

const SYLLABLES = [...'bcdfghklmnprstvz'].flatMap((first) => [...'aeiou'].map((v) => first + v));
const SHARED_HOSTS = ['files.share.example', 'raw.code.example', 'cdn.chat.example'];
const FOLDERS = 'api v1 v2 static assets js img login download releases main search'.split(' ');
const AGENTS = [
	'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36',
	'Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:133.0) Gecko/20100101 Firefox/133.0',
	'Microsoft-CryptoAPI/10.0',
	'curl/8.5.0',
];

function inventor(seed: number) {
	const random = seededRandom(seed);
	const below = (bound: number) => Math.floor(random() * bound);
	const pick = <T>(values: T[]) => values[below(values.length)];
	const word = (syllables: number) =>
		Array.from({ length: syllables }, () => pick(SYLLABLES)).join('');
	const path = () => `/${pick(FOLDERS)}/${pick(FOLDERS)}/${word(4)}.${pick(['js', 'php', 'zip'])}`;
	return { below, pick, word, path };
}

/** Listed addresses lie in 198.18.0.0/16 and all others in 198.19.0.0/16, both kept for benchmarks. */
export function listedIocs(count: number) {
	const { below, pick, word, path } = inventor(1);
	const domain = () => `${word(5)}.${pick(['example', 'test'])}`;
	const kinds = [
		domain,
		() => `${word(2)}.${domain()}`,
		() => `198.18.${below(256)}.${below(256)}:${1024 + below(9000)}`,
		() => `https://${below(5) ? domain() : pick(SHARED_HOSTS)}/${word(3)}${path()}`,
		() => hashOf(pick(['md5', 'sha256']), word(9)),
	];
	return Array.from({ length: count }, (_, at) =>
		iocRecord(2_000_000 + at, kinds[at % kinds.length]()),
	);
}

/** Endless lines in Squid's combined format. Every `period`th asks for one of the `listed` URLs. */
export function* proxyLines(listed: string[], period: number) {
	const { below, pick, word, path } = inventor(2);
	const sites = Array.from(
		{ length: 5000 },
		() => `${pick(['www', 'cdn', 'api'])}.${word(4)}.example`,
	);
	const site = () => sites[below(1 + below(sites.length))];
	const links = [
		() => `https://${site()}${path()}`,
		() => `https://${site()}${path()}?v=${below(1e9).toString(16)}`,
		() => `https://${pick(SHARED_HOSTS)}/${word(2)}${path()}`,
		() => `https://${site()}/search?q=${word(3)}%20${word(2)}%2C%20caf%C3%A9&hl=en`,
		() => `https://${site()}/collect?dl=${encodeURIComponent(`https://${site()}${path()}`)}`,
		() => `${site()}:443`,
	];
	for (let number = 1; ; number++) {
		const link = number % period === 0 ? pick(listed) : pick(links)();
		const time = new Date(1_790_000_000_000 + number * 90).toISOString().slice(11, 19);
		yield `10.${below(4)}.${below(256)}.${below(256)} - ${word(3)} [21/Sep/2026:${time} +0000] "GET ${link} HTTP/1.1" 200 ${below(90_000)} "-" "${pick(AGENTS)}" TCP_MISS:HIER_DIRECT/198.19.${below(256)}.${below(256)}\n`;
	}
}
