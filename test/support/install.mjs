// Installs the locked dependencies unless they are in place, so each npm script works on a fresh clone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its two lock files moments apart.
if (changedAt('node_modules/.package-lock.json') + 5000 < changedAt('package-lock.json')) {
	console.log('Installing dependencies (about a minute, once) ...');
	// n8n-workflow pulls in isolated-vm, which does not compile on Node 20 and is not needed.
	execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', {
		stdio: 'inherit',
	});
}
