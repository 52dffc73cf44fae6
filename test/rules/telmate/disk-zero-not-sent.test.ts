import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, oldDisk } from '../../support/telmate.ts';

const inConfig = configVerdicts('disk-zero-not-sent');
const turnOff = (release, from, to) =>
  lintUpdate(release, { disk: [oldDisk(0, { backup: from })] }, { disk: [oldDisk(0, { backup: to })] });

test('0 is never sent, and false is', () => {
  expect([turnOff('2.9.11', 1, 0).says('disk-zero-not-sent'), turnOff('2.9.14', true, false).verdict]).toEqual([
    'noise',
    'hazard',
  ]);
});

test('lint-config says that it has no effect', async () => {
  expect(await inConfig('2.9.11', 'disk {\nbackup = 0\nreplicate = 1\n}')).toEqual(['noise']);
});
