const { rm, writeFile } = require('node:fs/promises');
const { domainToASCII } = require('node:url');
const { dest, src } = require('gulp');

exports.clean = () => rm('dist', { recursive: true, force: true });

/** What n8n reads beside the compiled code: icons and codex files. */
exports.assets = () =>
	src(['icons/*.svg', 'nodes/**/*.node.json'], { base: '.' }).pipe(dest('dist'));

/** Refreshes IANA's list of top-level domains from the `tlds` package, as punycode. */
exports.tlds = () => {
	const names = require('tlds')
		.map((name) => domainToASCII(name))
		.sort();
	return writeFile(
		'nodes/shared/indicators/parse/topLevelDomains.json',
		`${JSON.stringify(names)}\n`,
	);
};
