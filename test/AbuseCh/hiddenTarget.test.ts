import { WRAPPERS } from '../shared/indicators/mails';
import { engine, sandbox } from '../support/engine/testBed';

const summaryOf = async (text: string, options = {}) =>
	(await engine.json('abuseCh.indicator.lookUp', { source: 'text', text, options }))[0];

test.each([
	'https://bit.ly/3xample',
	'https://www.tinyurl.com/example',
	'https://protect-eu.mimecast.com/s/AbCdEfGh',
	'https://clicktime.symantec.com/15sLvAbCd?h=AbCd',
	'https://shared.outlook.inky.com/link?t=AbCd',
	WRAPPERS.safeLinks('https://bit.ly/3xample'),
])('where %s leads is unchecked', async (link) => {
	expect(await summaryOf(`Please see ${link} today`)).toMatchObject({
		verdict: 'incomplete',
		complete: false,
		unchecked: expect.arrayContaining([{ name: link, reason: 'hidden_target' }]),
	});
});

test.each([
	'https://youtu.be/example',
	'https://aka.ms/o0ukef',
	'https://bit.ly/ and bit.ly',
	'https://www.trendmicro.com/en/about',
	'https://protect-eu.mimecast.com/s/AbCdEfGh?domain=a.example',
	WRAPPERS.safeLinks('https://a.example/'),
])('%s hides nothing', async (text) => {
	expect(await summaryOf(text)).toMatchObject({ verdict: 'not_listed', complete: true });
});

test('a short link can still be listed itself, and the Allowlist silences it', async () => {
	const link = 'https://bit.ly/3xample';
	expect(await summaryOf(link, { allowlist: 'bit.ly' })).toMatchObject({ complete: true });
	sandbox.urlhaus.add(link);
	expect(await summaryOf(link)).toMatchObject({ verdict: 'listed', complete: false });
});
