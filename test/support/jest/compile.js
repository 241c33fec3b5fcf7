// Compiles each TypeScript file once, for Jest's workers and the reading processes alike.
// `npm run typecheck` checks the types.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { threadId } = require('node:worker_threads');

const { version } = require('typescript/package.json');

const ROOT = dirname(require.resolve('../../../package.json'));
const CACHE = join(ROOT, 'node_modules/.cache/abusech-tests');
const OPTIONS = { target: 'es2022', module: 'commonjs', esModuleInterop: true, sourceMap: true };

const keyOf = (source, path) =>
	createHash('sha1')
		.update(JSON.stringify([version, OPTIONS, path]))
		.update(source)
		.digest('hex');

function transpile(source, fileName) {
	const ts = require('typescript');
	const { outputText, sourceMapText, diagnostics } = ts.transpileModule(source, {
		fileName,
		compilerOptions: OPTIONS,
		reportDiagnostics: true,
	});
	if (diagnostics.length > 0)
		throw new SyntaxError(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
	return { code: outputText, map: { ...JSON.parse(sourceMapText), sources: [fileName] } };
}

function compile(source, path) {
	const kept = join(CACHE, keyOf(source, path));
	if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8'));
	const compiled = transpile(source, path);
	fs.mkdirSync(CACHE, { recursive: true });
	// Another process may be reading or writing the same file.
	const draft = `${kept}.${process.pid}.${threadId}`;
	fs.writeFileSync(draft, JSON.stringify(compiled));
	fs.renameSync(draft, kept);
	return compiled;
}

const compileFile = (path) => compile(fs.readFileSync(path, 'utf8'), path);

module.exports = {
	ROOT,
	compileFile,
	// These two make it a transformer for Jest.
	process: compile,
	getCacheKey: (source, path, { instrument }) => keyOf(source, path) + Number(instrument),
};
