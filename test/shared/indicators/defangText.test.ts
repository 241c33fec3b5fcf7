import { defangText } from '../../../nodes/shared/indicators/parse/defangText';
import { defang, refang } from '../../../nodes/shared/indicators/parse/refang';
import { fc } from '../../support/seeded';
import { indicator, noise } from './arbitraries';

test.each([
	['invoice.zip', 'invoice[.]zip'],
	[
		'HTTPS://a.example/?u=http://192.0.2.7&m=a@b.example',
		'hxxpS[:]//a[.]example/?u=hxxp[:]//192[.]0[.]2[.]7&m=a[@]b[.]example',
	],
	['ssh://host mailto:a tel:123', 'ssh[:]//host mailto[:]a tel[:]123'],
	['[2001:db8::1]:443', '[2001[:]db8[:][:]1][:]443'],
	['192.0.2.7:443', '192[.]0[.]2[.]7:443'],
	[
		'\\\\host\\share 例子。example a\u202E.\u200Bexample',
		'[\\\\]host\\share 例子[。]example a[.]example',
	],
	['hxxps://bad[.]example', 'hxxps[:]//bad[.]example'],
	[
		'{"time":"2026-03-08T09:00:00Z","port":443,"url":"https://a.example","ip":"::1"}',
		'{"time":"2026-03-08T09:00:00Z","port":443,"url":"hxxps[:]//a[.]example","ip":":[:]1"}',
	],
	['Seen at 12:30:45. Note: wait...', 'Seen at 12:30:45. Note: wait...'],
])('%s', (text, expected) => expect(defangText(text)).toBe(expected));

test('nothing stays clickable, and a second pass changes nothing', () => {
	const piece = fc.oneof(noise, indicator, indicator.map(defang));
	fc.assert(
		fc.property(fc.array(piece, { maxLength: 3 }), (pieces) => {
			const safe = defangText(pieces.join(''));
			expect(safe).not.toMatch(/\w:\/\/|[.。@][\p{L}\p{N}]|::\w|[a-z]:\w/iu);
			expect(defangText(safe)).toBe(safe);
		}),
		{ numRuns: 1000 },
	);
});

test('an analyst can paste it back', () => {
	fc.assert(fc.property(indicator, (value) => void expect(refang(defangText(value))).toBe(value)));
});
