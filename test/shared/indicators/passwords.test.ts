import { passwordsOfferedIn } from '../../../nodes/shared/indicators/extract/passwords';

const SIGNATURE = '\nBest regards\nAnn Lee, Corp Ltd, 12 Main Street, phone 555 0100 200';

test.each([
	['Password: Tr0ub4dor', 'Tr0ub4dor'],
	['The password is winter.', 'winter'],
	['The password for the attached archive is:\n\n  x7!y', 'x7!y'],
	['password: hello!', 'hello!'],
	['Use "open sesame" as the password', 'open sesame'],
	['4711 is the code that you need', '4711'],
	['PW=abc', 'abc'],
	['Pass - *A1b2*', 'A1b2'],
	['Das Kennwort lautet „Grün“.', 'Grün'],
	['Mot de passe : azerty', 'azerty'],
	['Пароль: секрет', 'секрет'],
	['パスワードはab12です。', 'ab12'],
	['解压密码：8888', '8888'],
])('%j offers %s', (text, password) =>
	expect(passwordsOfferedIn(`Dear Sir, see invoice 2026-114.\n${text}${SIGNATURE}`)).toContain(
		password,
	),
);

test('a mail that mentions none offers none, and one that mentions many offers ten', () => {
	expect(passwordsOfferedIn(`Your passport is ready.${SIGNATURE}`)).toEqual([]);
	const many = Array.from({ length: 30 }, (_, at) => `password: p${at}`).join('\n');
	expect(passwordsOfferedIn(many)).toHaveLength(10);
});

test('a password stands before the words around other mentions', () => {
	const filler = 'Never share a password with anyone who asks you for your code by phone. '.repeat(
		5,
	);
	expect(passwordsOfferedIn(`${filler}\nPassword: 1234`)[0]).toBe('1234');
});
