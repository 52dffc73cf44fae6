import { expect, test } from 'vitest';
import { cdrom, ISO, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('enabled = true is noise', async () => {
  expect(await lintCase('bpg-cdrom-enabled-deprecated')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/cdrom-enabled-ignored']),
  });
});

test('a new disc beside it is real', () => {
  expect(lintVm(cdrom('none'), cdrom(ISO, { enabled: true }))).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('--fix deletes the attribute and keeps the drive', async () => {
  const { fixed } = await lintBody('cdrom {\nenabled = true\nfile_id = "none"\n}');
  expect(fixed).toContain('cdrom {\nfile_id = "none"\n}');
});
