import { engine, pluck, sandbox } from '../../support/engine/testBed';

// A service takes a list for one value and finds nothing, which would read as a miss.

test.each([
	['threatFox.ioc.search', { searchTerm: 'c2.example,' }, 'ioc', 'c2.example'],
	['threatFox.ioc.search', { searchTerm: '; "c2[.]example";\r\n' }, 'ioc', 'c2.example'],
	[
		'urlhaus.url.get',
		{ url: 'http://old.example/gone.exe,' },
		'url',
		'http://old.example/gone.exe',
	],
	[
		'malwareBazaar.sample.search',
		{ searchBy: 'fileType', searchTerm: 'EXE, ' },
		'file_type',
		'exe',
	],
])('%s with %j finds the value', async (operation, parameters, key, value) => {
	expect(pluck(await engine.json(operation, parameters), key)).toContain(value);
});

test.each([
	['threatFox.ioc.search', { searchTerm: 'files, c2' }],
	['threatFox.ioc.search', { searchTerm: 'files c2' }],
	['threatFox.malware.getLabel', { malwareName: 'PaperKite, TinMoth' }],
	['malwareBazaar.sample.search', { searchBy: 'fileType', searchTerm: 'exe, dll' }],
	['malwareBazaar.sample.search', { searchBy: 'clamav', searchTerm: 'Win.A;Win.B' }],
	['yaraify.file.searchBySignature', { searchTerm: 'Win.A, Win.B' }],
])('%s with %j says that it takes one value', async (operation, parameters) => {
	await expect(engine.json(operation, parameters)).rejects.toThrow('takes one value');
	expect(sandbox.requests).toEqual([]);
});
