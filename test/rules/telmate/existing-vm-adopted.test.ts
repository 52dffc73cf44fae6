import { expect, test } from 'vitest';
import { lintCreate, lintUpdate } from '../../support/telmate.ts';

const create = (release, values) =>
  lintCreate(release, values, { guests: { 150: { name: 'web' } } }).says('existing-vm-adopted');

test('up to 3.0.2-rc04 a create takes the VM with its name', () => {
  expect([create('rc04', { name: 'web' }), create('rc04', { name: 'db' }), create('rc07', { name: 'web' })]).toEqual([
    'hazard',
    undefined,
    undefined,
  ]);
});

test('later it goes by id, and only when forced', () => {
  expect([true, false].map((force_create) => create('rc07', { vmid: 150, force_create }))).toEqual([
    'hazard',
    undefined,
  ]);
});

test('create_before_destroy takes over the VM that it then destroys', () => {
  const replace = (actions) =>
    lintUpdate('2.9.14', { name: 'web', clone: 'a' }, { clone: 'b' }, { actions, forcedBy: [['clone']] }).says(
      'existing-vm-adopted',
    );
  expect([replace('create,delete'), replace('delete,create')]).toEqual(['hazard', undefined]);
});
