import type {
	IAllExecuteFunctions,
	ICredentialDataDecryptedObject,
	ICredentialsDecrypted,
	IExecuteSingleFunctions,
	ILoadOptionsFunctions,
	IPollFunctions,
} from 'n8n-workflow';

import { MINUTE_MS } from '../time';
import type { HttpHelper } from '../transport/exchange';
import { multipart, type Part } from '../transport/multipart';
import type { RequestLimits, Session } from '../transport/session';
import { addressOf, CREDENTIAL_NAME, credentialSchema, type Credential } from './credential';
import { judge, type Answer, type Service } from './statuses';
import { encodeRequest } from './wireNames';

const TIMEOUT_MS = MINUTE_MS;
export const FILE_TIMEOUT_MS = 5 * MINUTE_MS;

export type Host = IExecuteSingleFunctions | IPollFunctions | ILoadOptionsFunctions;

export type Query = { query: string } & Record<string, unknown>;

export interface ReadOptions<T> extends RequestLimits {
	/** Whether the result may serve the rest of the run. */
	keep?: (result: T) => boolean;
}

/** Speaks to the three services with one credential, through one session. */
export class Client {
	readonly credential: Credential;
	private readonly withKey: HttpHelper;
	private readonly withoutKey: HttpHelper;

	private constructor(
		host: Host,
		data: ICredentialDataDecryptedObject,
		readonly session: Session,
	) {
		this.credential = credentialSchema.parse(data);
		// Handed over, or n8n would fetch and decrypt the credential again for every request.
		const credentialsDecrypted = { data } as ICredentialsDecrypted;
		this.withKey = (options, signal) => {
			// The helper takes its abort signal from the context and discards the one in the options.
			const context = Object.create(host, {
				getExecutionCancelSignal: { value: () => signal },
			}) as IAllExecuteFunctions;
			return host.helpers.httpRequestWithAuthentication.call(context, CREDENTIAL_NAME, options, {
				credentialsDecrypted,
			});
		};
		this.withoutKey = (options, abortSignal) =>
			host.helpers.httpRequest({ ...options, abortSignal });
	}

	static async open(host: Host, session: Session): Promise<Client> {
		return new Client(host, await host.getCredentials(CREDENTIAL_NAME), session);
	}

	/** Identical reads share one request and its result, so a query has one `read` function. */
	read<T>(
		service: Service,
		query: Query,
		read: (answer: Answer) => T,
		{ keep, ...limits }: ReadOptions<T> = {},
	): Promise<T> {
		const body = encodeRequest(query, this.credential.wireNames);
		const send = (): Promise<T> =>
			this.post(service, { contentType: 'application/json', body }, read, false, limits);
		return this.session.share(`${service.name} ${body}`, send, keep);
	}

	write<T>(service: Service, query: Query, read: (answer: Answer) => T): Promise<T> {
		const body = encodeRequest(query, this.credential.wireNames);
		return this.post(service, { contentType: 'application/json', body }, read, true, {});
	}

	upload<T>(service: Service, parts: Part[], read: (answer: Answer) => T): Promise<T> {
		return this.post(service, multipart(parts), read, true, { timeoutMs: FILE_TIMEOUT_MS });
	}

	/** A plain GET that carries neither secret. */
	fetchPublic<T>(service: Service, read: (answer: Answer) => T): Promise<T> {
		return this.session.send({
			helper: this.withoutKey,
			request: { method: 'GET', url: addressOf(this.credential, service.address) },
			timeoutMs: FILE_TIMEOUT_MS,
			write: false,
			read: (response) => read(judge(service, response, this.redact)),
		});
	}

	private async post<T>(
		service: Service,
		{ contentType, body }: { contentType: string; body: string | Buffer },
		read: (answer: Answer) => T,
		write: boolean,
		limits: RequestLimits,
	): Promise<T> {
		const url = addressOf(this.credential, service.address);
		return await this.session.send({
			timeoutMs: TIMEOUT_MS,
			...limits,
			helper: this.withKey,
			request: { method: 'POST', url, headers: { 'Content-Type': contentType }, body },
			write,
			read: (response) => read(judge(service, response, this.redact)),
		});
	}

	private readonly redact = (text: string): string =>
		[this.credential.authKey, this.credential.catalogToken]
			.filter(Boolean)
			.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
}
