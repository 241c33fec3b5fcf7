import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// n8n-core reads these as it loads, so this file is imported before it.
export const userFolder = mkdtempSync(join(tmpdir(), 'abusech-engine-'));
process.env.N8N_USER_FOLDER = userFolder;
process.env.N8N_ENCRYPTION_KEY = 'engine-tests';
process.env.N8N_LOG_LEVEL = 'silent';
process.env.N8N_DEFAULT_BINARY_DATA_MODE = 'filesystem';

export const removeUserFolder = () => rmSync(userFolder, { recursive: true, force: true });
