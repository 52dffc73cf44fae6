import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

const rulesOf = (address, before, after) => lintEntries(entry(address, 'update', { before, after })).rules;

test("is noise in a guest's attribute", () => {
  expect(rulesOf(VM, { machine: '' }, { machine: null })).toContain('core/empty-string');
});

test.each([
  ['a block that comes', VM, { cdrom: [] }, { cdrom: [{ file_id: '' }] }],
  ['a value that goes', VM, { machine: 'q35' }, { machine: '' }],
  ['another provider', 'x_y.a', { machine: '' }, { machine: null }],
])('says nothing of %s', (_, address, before, after) => {
  expect(rulesOf(address, before, after)).not.toContain('core/empty-string');
});
