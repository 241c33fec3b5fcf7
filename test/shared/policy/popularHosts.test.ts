import { isPopularHost } from '../../../nodes/shared/policy/popularHosts';

test.each([
	'google.com',
	'www.github.com',
	'drive.google.com',
	'bit.ly',
	'104.16.0.1',
	'2606:4700::1',
	'8.8.8.8',
	'2620:fe::fe',
])('%s is popular', (host) => expect(isPopularHost(host)).toBe(true));

test.each([
	'bad.example',
	'someone.github.io',
	'someone.duckdns.org',
	'www.www.github.com',
	'google.com.bad.example',
	'notgithub.com',
	'192.0.2.7',
	'8.8.8.9',
	'2001:db8::1',
])('%s is not popular', (host) => expect(isPopularHost(host)).toBe(false));
