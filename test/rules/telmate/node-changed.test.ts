import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

const before = { target_node: 'pve1', current_node: 'pve1' };

test('another node is a migration, unless the release cannot migrate', () => {
  expect(
    ['2.9.14', 'rc6', 'rc07'].map((release) =>
      lintUpdate(release, before, { target_node: 'pve2' }).says('node-changed'),
    ),
  ).toEqual(['real', 'noise', 'real']);
});

test('a list of nodes moves the VM only if it lacks the present one', () => {
  const allow = (target_nodes) => lintUpdate('rc07', before, { target_node: null, target_nodes }).verdict;
  expect([allow(['pve2', 'pve1']), allow(['pve2', 'pve3'])]).toEqual(['noise', 'real']);
});
