import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import Ajv2020 from 'ajv/dist/2020';
import Ajv04 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import type { IDataObject } from 'n8n-workflow';

const schemaAt = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Checks the bundle, and each object against its own type's schema, which is stricter. */
export function stixErrors(folder: string, bundle: IDataObject) {
	const ajv = addFormats(
		new Ajv2020({ strict: false, unicodeRegExp: false, validateSchema: false, logger: false }),
	);
	const files = readdirSync(join(folder, 'stix2.1'), { recursive: true, encoding: 'utf8' });
	const schemas = files
		.filter((file) => file.endsWith('.json'))
		.map((file) => schemaAt(folder, 'stix2.1', file));
	ajv.addSchema(schemas);
	return [bundle, ...(bundle.objects as IDataObject[])].flatMap((object) => {
		const { $id } = schemas.find((schema) => schema.$id.endsWith(`/${object.type}.json`));
		const valid: boolean = ajv.validate($id, object as unknown);
		return valid ? [] : [`${object.id}: ${ajv.errorsText().slice(0, 300)}`];
	});
}

export function mispErrors(folder: string, event: IDataObject) {
	const ajv = new Ajv04({ strict: false });
	return ajv.validate(schemaAt(folder, 'misp-event-lax.json'), event) ? [] : [ajv.errorsText()];
}
