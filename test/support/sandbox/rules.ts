import { ruleSource, stamp, uuidOf } from './records';
import { bytes, ok, says, type Reply } from './replies';
import { zipOf } from './zip';

const META = ['author', 'description', 'date', 'malpedia_family'].concat(
	[
		'uuid',
		'license',
		'author_twitter',
		'reference_link',
		'reference_md5',
		'rule_matching_tlp',
		'rule_sharing_tlp',
	].map((key) => `yarahub_${key}`),
);

/** The sandbox's stand-in for YARA: a rule matches a file that holds its first string. */
function ruleOf(source: string, own: boolean) {
	const meta = META.map((key) => [key, new RegExp(`${key} = "(.*)"`).exec(source)?.[1] ?? null]);
	const record: Record<string, string | null> = {
		time_stamp: stamp(Date.now()),
		rule_name: /^rule (\w+)/m.exec(source)?.[1] ?? null,
		...Object.fromEntries(meta),
	};
	const marker = /\$\w+ = "(.*)"/.exec(source)?.[1] ?? '\0';
	return { source, own, record, marker, isPublic: record.yarahub_rule_sharing_tlp === 'TLP:WHITE' };
}
export type Rule = ReturnType<typeof ruleOf>;

function publicRecord({ record, isPublic }: Rule) {
	const hidden = Object.keys(record).filter((key) => !isPublic && !/uuid|tlp|time_stamp/.test(key));
	return { ...record, ...Object.fromEntries(hidden.map((key) => [key, 'classified'])) };
}

export class RuleHub {
	rules = [
		ruleOf(ruleSource('win_paperkite', uuidOf(1)), true),
		ruleOf(ruleSource('win_paperkite_private', uuidOf(2), 'paper-kite-marker', 'AMBER'), false),
	];

	deploy(source: string, own = true): Reply {
		const rule = ruleOf(source, own);
		if (!rule.record.yarahub_uuid) return says('error', 'missing_yarahub_uuid');
		const others = this.rules.filter(
			({ record }) => record.yarahub_uuid !== rule.record.yarahub_uuid,
		);
		const status = others.length < this.rules.length ? 'updated' : 'inserted';
		this.rules = [...others, rule];
		return says(status);
	}

	archive() {
		return zipOf(
			this.rules
				.filter((rule) => rule.isPublic)
				.map(({ record, source }) => [`${record.rule_name}.yar`, source]),
		);
	}

	answer(body: Record<string, unknown>): Reply {
		const uuid = body.query === 'get_yara_rule' ? body.uuid : body.yarahub_uuid;
		const rule = this.rules.find(({ record }) => record.yarahub_uuid === uuid);
		switch (body.query) {
			case 'recent_yararules':
				return ok(this.rules.map(publicRecord).reverse());
			case 'show_deployed_yara_rules':
				return ok(this.rules.filter(({ own }) => own).map(({ record }) => record));
			case 'get_yara_rule':
				return rule?.isPublic ? bytes(rule.source) : says('no_results');
			case 'delete_yara_rule':
				if (!rule?.own) return says('illegal_uuid');
				this.rules = this.rules.filter((other) => other !== rule);
				return says('ok');
			default:
				return says('error', 'unknown_query');
		}
	}
}
