import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { forEachInTurns, mapInTurns } from '../base/turns';
import type { Outcome } from './operation';

type Container = Record<string | number, unknown>;

/** A shallow copy, and what stands in its place in the input item. */
type Unfinished = [copy: Container, input: Container | undefined];

/** A longer list is left for later, so that it can take turns, and a deeper one to spare the stack. */
const [MAX_LENGTH, MAX_DEPTH] = [100, 20];

function copyMember(
	[copy, input]: Unfinished,
	key: string | number,
	later: Unfinished[],
	depth = 0,
): void {
	const member = copy[key];
	if (typeof member !== 'object' || member === null || member === input?.[key]) return;
	const isList = Array.isArray(member);
	const own = (copy[key] = isList ? member.slice() : { ...member });
	const inner = [own, input?.[key]] as Unfinished;
	if (depth === MAX_DEPTH || (isList && member.length > MAX_LENGTH)) later.push(inner);
	else if (!isList) for (const name in own) copyMember(inner, name, later, depth + 1);
	else for (let at = 0; at < member.length; at++) copyMember(inner, at, later, depth + 1);
}

/**
 * Records are shared between items and kept for other executions, and a later node may change what
 * it gets. So everything is copied but what came from the input item, which n8n looks after.
 */
export async function ownCopies(outcomes: Outcome[], input: IDataObject): Promise<Outcome[]> {
	const later: Unfinished[] = [];
	const copies = await mapInTurns(outcomes, (outcome) => {
		if (outcome instanceof Failure) return outcome;
		const root: Unfinished = [{ ...outcome.json }, input];
		for (const key in root[0]) copyMember(root, key, later);
		return { ...outcome, json: root[0] as IDataObject };
	});
	for (const part of later) {
		const keys = Array.isArray(part[0]) ? part[0].keys() : Object.keys(part[0]);
		await forEachInTurns<string | number>(keys, (key) => copyMember(part, key, later));
	}
	return copies;
}
