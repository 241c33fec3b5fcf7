const { rm } = require('node:fs/promises');
const { dest, src } = require('gulp');

exports.clean = () => rm('dist', { recursive: true, force: true });

/** What n8n reads beside the compiled code: icons and codex files. */
const FOR_N8N = ['icons/*.svg', 'nodes/**/*.node.json'];

/** The package of zip.js takes 9 MB, nearly all of it builds for browsers. This is its build for Node. */
const ZIP_JS = 'node_modules/@zip.js/zip.js/{index.cjs,package.json,LICENSE}';

exports.assets = () => src([...FOR_N8N, ZIP_JS], { base: '.' }).pipe(dest('dist'));
