import { Children } from '../shared/files/children';
import { opened } from '../shared/files/inputs';

// Stands in for n8n. Its child shares its output, which therefore ends only when both have ended.

new Children().options = { stdio: ['ignore', 'inherit', 'ignore', 'ipc'] };
void opened({ a: process.argv[2] }).then(({ found }) => console.log(Object.keys(found).join()));
