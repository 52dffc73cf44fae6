import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

test.each(['json', 'text'])('a mark that comes or goes is noise in %s', async (input) => {
  const { report } = await lintCase('core/sensitive-tf1.11', { input });
  expect(report.resources.filter(({ verdict }) => verdict === 'noise')).toMatchObject([
    { address: 'terraform_data.becomes_sensitive', impact: 'none' },
    { address: 'terraform_data.stops_being_sensitive', impact: 'none' },
  ]);
});

test.each([
  ['a new value beside the mark', { before: { a: 'x' }, after: { a: 'y' }, after_sensitive: { a: true } }],
  [
    'null for an empty list beside the mark',
    { before: { a: 'x', b: [] }, after: { a: 'x', b: null }, after_sensitive: { a: true } },
  ],
  ['an update that shows no difference at all', { before: { a: 'x' }, after: { a: 'x' } }],
])('%s is real', (_, fields) => {
  expect(lintEntries(entry('proxmox_pool.a', 'update', fields))).toMatchObject({ verdict: 'real', impact: 'change' });
});
