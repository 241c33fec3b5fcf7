// Compiles ahead what a reading process can load, or it would have to, within its deadline.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');

const { compileFile, ROOT } = require('./compile');

const filesIn = (folder, pattern) =>
	readdirSync(join(ROOT, folder), { recursive: true })
		.filter((path) => pattern.test(path))
		.map((path) => join(ROOT, folder, path));

module.exports = () => {
	const paths = [...filesIn('nodes', /(?<!\.d)\.ts$/), ...filesIn('test', /(Job|Reader)\.ts$/)];
	for (const path of paths) compileFile(path);
};
