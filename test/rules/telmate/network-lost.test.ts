import { expect, test } from 'vitest';
import { lintUpdate, nic } from '../../support/telmate.ts';

const edit = (before, after, release = 'rc07') => lintUpdate(release, { network: before }, { network: after }).verdict;

test('removing or unplugging the last NIC cuts the guest off', () => {
  expect([edit([nic(0)], []), edit([nic(0)], [nic(0, { link_down: true })])]).toEqual(['hazard', 'hazard']);
});

test('one of two is a real change, and an old release removes none', () => {
  expect([edit([nic(0), nic(1)], [nic(0)]), edit([nic(0)], [], 'rc4')]).toEqual(['real', 'noise']);
});
