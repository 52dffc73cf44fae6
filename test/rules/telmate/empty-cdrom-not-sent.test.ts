import { expect, test } from 'vitest';
import { cdrom, configVerdicts, lintUpdate, tree } from '../../support/telmate.ts';

const inConfig = configVerdicts('empty-cdrom-not-sent');
const add = (release, passthrough) =>
  lintUpdate(release, tree({}), tree({ ide0: { cdrom: [{ iso: null, passthrough }] } }));

test('an empty block adds no drive from 3.0.1-rc9', () => {
  expect(add('rc07', null)).toMatchObject({
    rules: ['telmate/empty-cdrom-not-sent'],
    verdict: 'noise',
    impact: 'none',
  });
  expect([add('rc07', false).verdict, add('rc8', null).verdict]).toEqual(['real', 'real']);
});

test('lint-config is silent for a VM that has the drive', async () => {
  const body = 'disks {\nide {\nide0 {\ncdrom {}\n}\n}\n}';
  expect([await inConfig('rc07', body), await inConfig('rc07', body, { state: tree({ ide0: cdrom() }) })]).toEqual([
    ['noise'],
    [],
  ]);
});
