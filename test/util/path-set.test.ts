import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isWithin } from '../../src/util/attribute-path.ts';
import { PathSet } from '../../src/util/path-set.ts';

it('answers as a comparison with every member would', () => {
  const path = fc.array(fc.constantFrom('a', 'b', 0, '0'), { maxLength: 3 });
  const property = fc.property(fc.array(path, { maxLength: 4 }), path, (members, sought) => {
    const set = new PathSet(members);
    expect(set.covers(sought)).toBe(members.some((member) => isWithin(sought, member)));
    expect(set.reaches(sought)).toBe(members.some((member) => isWithin(member, sought)));
  });
  fc.assert(property, { seed: 1 });
});
