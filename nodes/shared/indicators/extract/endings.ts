import { anyWord } from './patterns';

// Top-level domains by what else they can be, as parts of a pattern.

/** Seldom the end of anything but a domain. */
export const DOMAIN_ENDING = anyWord('com net org info example test invalid onion top xyz');

/** Cheap or free to register, and so common among listed domains. */
export const ABUSED_ENDING = anyWord(`
	biz br buzz cc cf cfd click club cn cyou ga gq icu live ml online pw ru sbs shop site su tk vip ws
`);

/** Members, methods, packages and the fields of logs. */
export const CODE_ENDING = anyWord(`
	app auto build call camera channel chrome contact data date download email events fail global
	google group help host id java map menu name network new next now open page phone pid play post
	properties read report run save search security select services shell show storage stream style
	target tools total watch youtube zip
`);

/** Words that open a sentence. */
export const PROSE_ENDING = anyWord(`
	am as at be best by do free here how im in is it like me meet my no one so to today you
`);
