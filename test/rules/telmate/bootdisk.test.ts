import { expect, test } from 'vitest';
import { configVerdicts, lintBlock, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('bootdisk');

test('3.x never sends it, and 2.x does', () => {
  expect(
    ['rc07', '2.9.14'].map((release) => lintUpdate(release, { boot: 'c' }, { bootdisk: 'scsi0' }).verdict),
  ).toEqual(['noise', 'real']);
});

test('--fix removes it beside a boot order only', async () => {
  const { verdicts, fixed } = await lintBlock('bootdisk', 'rc6', 'boot = "order=scsi0"\nbootdisk = "scsi0"');
  expect([verdicts, fixed.includes('bootdisk')]).toEqual([['noise'], false]);
  expect(await inConfig('rc6', 'boot = "c"\nbootdisk = "scsi0"')).toEqual([]);
});
