import type {
	IAllExecuteFunctions,
	ICredentialsDecrypted,
	IExecuteFunctions,
	IExecuteSingleFunctions,
	ILoadOptionsFunctions,
	IPollFunctions,
} from 'n8n-workflow';

import { sha256 } from '../base/digest';
import { asFailure } from '../base/failure';
import { MINUTE_MS } from '../base/time';
import type { HttpHelper, HttpRequest } from '../transport/exchange';
import { Gate } from '../transport/gate';
import { multipart, type FormPart } from '../transport/multipart';
import type { Call, RequestLimits, Session } from '../transport/session';
import type { Answer } from './answers';
import { decodeBody, encodeBody, type QueryParameters } from './bodies';
import { Credential, CREDENTIAL_NAME } from './credential';
import type { Service } from './service';
import { judge } from './statuses';

const TIMEOUT_MS = MINUTE_MS;
export const FILE_TIMEOUT_MS = 5 * MINUTE_MS;

type Host = IExecuteFunctions | IExecuteSingleFunctions | IPollFunctions | ILoadOptionsFunctions;

type Parse<T> = (answer: Answer) => T | Promise<T>;

interface ReadOptions<T> extends RequestLimits {
	/** Under the service's API path. */
	path?: string;
	/** Whether the result may serve the rest of the run. */
	keep?: (result: T) => boolean;
}

/** Speaks to any service with one credential, through one session. */
export class Client {
	private constructor(
		private readonly host: Host,
		readonly credential: Credential,
		readonly session: Session,
		/** Tells the user of something that did not stop the run. */
		readonly warn: (message: string) => void,
	) {}

	static async open(
		host: Host,
		session: Session,
		warn = (message: string): void => host.logger.warn(message),
	): Promise<Client> {
		const credential = new Credential(await host.getCredentials(CREDENTIAL_NAME));
		return new Client(host, credential, session, warn);
	}

	/** The same key with the same service, whichever credential holds them. */
	accountWith(service: Service): string {
		const key = service.api ? this.credential.authKey : '';
		return sha256(`${service.name} ${this.credential.addressOf(service)} ${key}`);
	}

	through(session: Session): Client {
		return new Client(this.host, this.credential, session, this.warn);
	}

	/**
	 * A POST of the fields, or without any a GET. Identical reads share one request and its result,
	 * so a request has one `parse` function.
	 */
	async read<T>(
		service: Service,
		fields: QueryParameters | undefined,
		parse: Parse<T>,
		{ keep, path = '', ...limits }: ReadOptions<T> = {},
	): Promise<T> {
		const request = this.apiRequest(service, fields, path);
		const send = (): Promise<T> => this.send(service, request, parse, limits);
		// A caller that expects a failure may want to ask again, so that is not shared.
		if (limits.isExpected) return await send();
		const key = `${request.method} ${request.url} ${request.body ?? ''}`;
		return await this.session.share(key, send, keep);
	}

	async write<T>(service: Service, fields: QueryParameters, parse: Parse<T>): Promise<T> {
		return await this.send(service, this.apiRequest(service, fields), parse, { write: true });
	}

	async upload<T>(service: Service, parts: FormPart[], parse: Parse<T>): Promise<T> {
		const request = { ...this.apiRequest(service, {}), ...multipart(parts) };
		return await this.send(service, request, parse, { write: true, timeoutMs: FILE_TIMEOUT_MS });
	}

	/** A bulk file: a GET without the key's header, of a path under the service's address. */
	async download<T>(
		service: Service,
		path: string,
		parse: Parse<T>,
		limits: RequestLimits = {},
	): Promise<T> {
		const url = this.credential.addressOf(service) + path;
		return await this.send(service, { method: 'GET', url }, parse, {
			timeoutMs: FILE_TIMEOUT_MS,
			...limits,
			traffic: 'export',
			helper: (options, abortSignal) => this.host.helpers.httpRequest({ ...options, abortSignal }),
		});
	}

	private apiRequest(
		service: Service,
		fields?: QueryParameters,
		path = '',
	): HttpRequest & { body?: string } {
		const url = `${this.credential.addressOf(service)}${service.api?.path ?? ''}${path}`;
		if (!fields) return { method: 'GET', url };
		const { type, content } = encodeBody(service, fields, this.credential);
		return { method: 'POST', url, headers: { 'Content-Type': type }, body: content };
	}

	private readonly withKey: HttpHelper = (options, signal) => {
		// The helper takes its abort signal from the context and discards the one in the options.
		const context = Object.create(this.host, {
			getExecutionCancelSignal: { value: () => signal },
		}) as IAllExecuteFunctions;
		// Handed over, or n8n would fetch and decrypt the credential again for every request.
		const credentialsDecrypted = { data: this.credential.data } as ICredentialsDecrypted;
		return this.host.helpers.httpRequestWithAuthentication.call(context, CREDENTIAL_NAME, options, {
			credentialsDecrypted,
		});
	};

	private send<T>(
		service: Service,
		request: HttpRequest,
		parse: Parse<T>,
		settings: Partial<Call<T>>,
	): Promise<T> {
		const { credential, warn } = this;
		const sent = this.session.send<T>({
			timeoutMs: TIMEOUT_MS,
			traffic: 'api',
			helper: this.withKey,
			write: false,
			...settings,
			service: service.name,
			gate: Gate.for(this.accountWith(service)),
			request,
			read: async ({ status, body }) =>
				parse(
					judge(status, { service, body, json: await decodeBody(service, body, credential), warn }),
				),
		});
		// A network error can quote a secret.
		return sent.catch((error: unknown) => {
			throw credential.redactFailure(asFailure(error));
		});
	}
}
