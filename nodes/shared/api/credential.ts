import type { ICredentialDataDecryptedObject } from 'n8n-workflow';

import { distinct } from '../base/distinct';
import { Failure } from '../base/failure';
import type { Service } from './service';
import type { WireNames } from './wireNames';

export const CREDENTIAL_NAME = 'abuseChApi';

/** Shorter than any real key. Replacing such a text in an answer would only damage its records. */
const MIN_SECRET_LENGTH = 8;

/** Users paste the address from the API documentation, path and all. */
export function withoutApiPath(baseUrl: string, { api }: Service): string {
	const path = api?.path.slice(0, -1) ?? '';
	return baseUrl.trim().replace(new RegExp(`(${path})?/*$`, 'i'), '');
}

export class Credential {
	readonly authKey: string;
	readonly catalogToken: string;
	readonly wireNames: WireNames;
	/** Also as they stand in an address. */
	private readonly secrets: string[];

	constructor(readonly data: ICredentialDataDecryptedObject) {
		this.authKey = this.text('authKey');
		this.catalogToken = this.text('catalogToken');
		this.wireNames = data.wireNames === 'neutral' ? 'neutral' : 'abusech';
		const secrets = [this.authKey, this.catalogToken, encodeURIComponent(this.authKey)];
		this.secrets = distinct(secrets).filter(({ length }) => length >= MIN_SECRET_LENGTH);
	}

	private text(field: string, whenAbsent = ''): string {
		const value = this.data[field] ?? whenAbsent;
		return typeof value === 'string' ? value.trim() : '';
	}

	/** Without the API's path. A credential saved before the service was added has the default. */
	addressOf(service: Service): string {
		const { field, label, default: usual } = service.address;
		const address = this.text(field, usual);
		if (/^https?:\/\//i.test(address) && URL.parse(address))
			return service.api ? withoutApiPath(address, service) : address;
		throw new Failure(
			'input',
			`The credential's '${label}' is not a web address`,
			`It must begin with https:// or http://. The default is ${usual}`,
			{ parameter: field },
		);
	}

	redact(text: string): string {
		return this.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
	}

	/** An error can quote an export's address or hold a whole request, so of a cause only the text is kept. */
	redactFailure({ kind, message, description, details, cause }: Failure): Failure {
		const { message: said = '', stack } = Object(cause) as Partial<Error>;
		const text =
			stack && Object.assign(new Error(this.redact(said)), { stack: this.redact(stack) });
		return new Failure(kind, this.redact(message), this.redact(description), details, text);
	}
}
