import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';
import { z } from 'zod';

import { distinct } from '../base/distinct';
import { excerpt, Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import { isRecord, type Schema } from '../base/records';

export type Property = Omit<INodeProperties, 'name' | 'displayOptions'>;
export type PropertyInit = Pick<Property, 'displayName'> & Partial<Property>;

/** One parameter: how n8n shows it, and how its value is checked. Its name is its key in `Fields`. */
export interface Field<T> {
	property: Property;
	/** Throws a `Failure` that names the parameter. `saved` is the parameter before its expressions ran. */
	read: (value: unknown, name: string, saved?: unknown) => T;
	/** In a collection: its value until the user adds it, where that is not the default it arrives with. */
	whenAbsent?: { value: T };
	/** Shown, and read, only while these earlier fields have one of these values. */
	when?: Record<string, Array<string | boolean>>;
	children?: Fields;
}

export type Fields = Record<string, Field<unknown>>;
export type Values<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]['read']> };

/** `fault` continues the sentence that the parameter's label opens, and holds no user text. */
export function badInput(label: string, name: string, fault: string, description: string): Failure {
	return new Failure('input', `'${label}' ${fault}`, description, { parameter: name });
}

export function describeValue(value: unknown): string {
	if (value === undefined || value === null || value === '') {
		return 'It has no value. If it is an expression, check that the input has that field.';
	}
	return `The value is: ${excerpt(typeof value === 'string' ? value : JSON.stringify(value))}`;
}

export function field<T>(property: Property, schema: Schema<T>): Field<T> {
	const read = (value: unknown, name: string): T => {
		const parsed = schema.safeParse(value);
		if (parsed.success) return parsed.data;
		const description = property.typeOptions?.password ? 'Check the value.' : describeValue(value);
		throw badInput(property.displayName, name, parsed.error.issues[0].message, description);
	};
	return { property, read };
}

/** Trimmed text. A number is taken as its digits, and no value as empty text. */
const anyText: Schema<string> = z.preprocess(
	(value) => (typeof value === 'number' ? String(value) : (value ?? '')),
	z.string({ message: 'must be text' }).trim(),
);
export const someText: Schema<string> = anyText.pipe(z.string().min(1, 'must not be empty'));

export function textField<T>(init: PropertyInit, schema: Schema<T>): Field<T> {
	return field({ type: 'string', default: '', required: true, ...init }, schema);
}

/** Empty text reads as `undefined`, which a request leaves out. */
export function optionalTextField(
	init: PropertyInit,
	schema: Schema<string> = z.string(),
): Field<string | undefined> {
	const optional = anyText.transform((text) => text || undefined).pipe(schema.optional());
	return field<string | undefined>({ type: 'string', default: '', ...init }, optional);
}

function wholeNumber(min: number, max: number): Schema<number> {
	const message = `must be a whole number from ${min} to ${formatCount(max)}`;
	return z.preprocess(
		(value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
		z.number({ message }).int(message).min(min, message).max(max, message),
	);
}

export function numberField(
	init: PropertyInit & { default: number },
	min: number,
	max: number,
): Field<number> {
	const typeOptions = { minValue: min, maxValue: max };
	return field({ type: 'number', typeOptions, ...init }, wholeNumber(min, max));
}

const lowerCased = (value: unknown): unknown =>
	typeof value === 'string' ? value.trim().toLowerCase() : value;

export function switchField(init: PropertyInit): Field<boolean> {
	const word = z.enum(['true', 'false', '1', '0'], { message: 'must be true or false' });
	const schema = z.preprocess((value) => lowerCased(String(value)), word);
	return field(
		{ type: 'boolean', default: false, ...init },
		schema.transform((text) => text === 'true' || text === '1'),
	);
}

/** An option that is off until it is added, since whoever adds it wants it on. */
export function dryRunField(description: string): Field<boolean> {
	const whenAbsent = { value: false };
	return { ...switchField({ displayName: 'Dry Run', default: true, description }), whenAbsent };
}

export type Choice<V extends string> = INodePropertyOptions & { value: V };

function oneOf<V extends string>(choices: ReadonlyArray<Choice<V>>): Schema<V> {
	const values = choices.map((choice) => choice.value);
	const message = `must be one of: ${values.filter(Boolean).join(', ')}`;
	return z.preprocess(
		(typed) =>
			values.find(
				(value) => value.toLowerCase() === anyText.safeParse(typed ?? false).data?.toLowerCase(),
			),
		z.custom<V>((value) => value !== undefined, message),
	);
}

export function choiceField<const V extends string>(
	init: PropertyInit & { default: NoInfer<V> },
	choices: ReadonlyArray<Choice<V>>,
): Field<V> {
	return field({ type: 'options', options: [...choices], ...init }, oneOf(choices));
}

/** An array, or text with commas, semicolons or line breaks between names that may hold spaces. */
export const nameList: Schema<string[]> = z
	.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : [value]), z.array(anyText))
	.transform((texts) => texts.flatMap((text) => text.split(/[,;\r\n]/)))
	.transform((names) => distinct(names.map((name) => name.trim()).filter(Boolean)));

export function multiChoiceField<V extends string>(
	init: PropertyInit,
	choices: ReadonlyArray<Choice<V>>,
): Field<V[]> {
	const property: Property = {
		type: 'multiOptions',
		default: [],
		options: [...choices],
		...init,
	};
	return field<V[]>(property, nameList.pipe(z.array(oneOf(choices))));
}

/** A searchable list, or a value typed in the second mode. */
export function locatorField(
	init: PropertyInit,
	searchListMethod: string,
	typedMode: { name: string; displayName: string; placeholder: string },
	schema: Schema<string>,
): Field<string> {
	const typeOptions = { searchListMethod, searchable: true };
	const { property, read } = field(
		{
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: [
				{ displayName: 'From List', name: 'list', type: 'list', typeOptions },
				{ ...typedMode, type: 'string' },
			],
			...init,
		},
		schema,
	);
	const located = (given: unknown): unknown =>
		isRecord(given) && 'mode' in given ? given.value : given;
	return { property, read: (given, name) => read(located(given), name) };
}

/** A parameter that its operation checks itself, such as a text too large to check in one turn. */
export function uncheckedField(init: PropertyInit): Field<unknown> {
	return {
		property: { type: 'string', default: '', required: true, ...init },
		read: (value) => value,
	};
}

export function notice(text: string): Field<undefined> {
	return { property: { displayName: text, type: 'notice', default: '' }, read: () => undefined };
}

export function shownWhen<T>(when: Field<T>['when'], shown: Field<T>): Field<T | undefined> {
	return { ...shown, when: { ...shown.when, ...when } };
}

/** For a collection's child whose absence means something else than any of its values. */
export function unsetUntilAdded<T>(child: Field<T>, description: string): Field<T | undefined> {
	return {
		...child,
		property: { ...child.property, description },
		whenAbsent: { value: undefined },
	};
}

/** A child that the user has not added has its default. */
export function collectionField<F extends Fields>(
	init: PropertyInit,
	children: F,
): Field<Values<F>> {
	const read = (value: unknown, name: string, savedValue?: unknown): Values<F> => {
		const [given, saved] = [value ?? {}, savedValue ?? {}] as Array<Record<string, unknown>>;
		const entries = Object.entries(children).map(([key, child]) => {
			if (!(key in given) && child.whenAbsent) return [key, child.whenAbsent.value];
			const chosen = key in given ? given[key] : child.property.default;
			return [key, child.read(chosen, `${name}.${key}`, saved[key])];
		});
		return Object.fromEntries(entries) as Values<F>;
	};
	return { property: { type: 'collection', default: {}, ...init }, children, read };
}

export function optionsField<F extends Fields>(children: F): Field<Values<F>> {
	return collectionField({ displayName: 'Options', placeholder: 'Add option' }, children);
}
