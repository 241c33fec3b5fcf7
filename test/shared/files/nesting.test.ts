import { fc } from '../../support/seeded';
import { Children } from './children';
import { damageIsNoticed, linkIsFound } from './nestings';

const children = new Children();
afterAll(() => children.close());

test('a link is found in any nesting of formats, and nothing is unchecked', () =>
	fc.assert(linkIsFound, { numRuns: 25 }));

test('with damage at any depth, the link is found or something is unchecked', () =>
	fc.assert(damageIsNoticed, { numRuns: 25 }));
