import { writeFileSync } from 'node:fs';

import { operationsPage, PAGE } from './operationsPage';

writeFileSync(PAGE, operationsPage());
