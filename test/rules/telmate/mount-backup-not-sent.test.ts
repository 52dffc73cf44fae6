import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, mount } from '../../support/telmate.ts';

const inConfig = configVerdicts('mount-backup-not-sent');

test('backup = true is dropped from 2.9.13', async () => {
  const ask = (release) =>
    lintUpdate(release, { mountpoint: [mount(0)] }, { mountpoint: [mount(0, { backup: true })] }, { container: true });
  expect([ask('rc07').says('mount-backup-not-sent'), ask('2.9.11').verdict]).toEqual(['noise', 'real']);
  expect(await inConfig('rc07', 'mountpoint {\nbackup = true\n}', { container: true })).toEqual(['noise']);
});
