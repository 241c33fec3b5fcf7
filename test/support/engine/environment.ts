import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// n8n-core reads these as it loads, so this file is imported before it.
// It loads once in a process, so all the test files of a Jest worker must name the same folder.
export const userFolder = join(tmpdir(), `abusech-engine-${process.pid}`);
mkdirSync(userFolder, { recursive: true });
process.env.N8N_USER_FOLDER = userFolder;
process.env.N8N_ENCRYPTION_KEY = 'engine-tests';
process.env.N8N_LOG_LEVEL = 'silent';
process.env.N8N_DEFAULT_BINARY_DATA_MODE = 'filesystem';

export const removeUserFolder = () => rmSync(userFolder, { recursive: true, force: true });
