import { expect, test } from 'vitest';
import { cdrom, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a disabled drive with no file fails the update', async () => {
  expect(await lintCase('bpg-cdrom-disabled-blocks-update')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/cdrom-blocks-update']),
  });
});

test('so does deleting the block', async () => {
  expect(await lintCase('bpg-cdrom-block-deleted-fails')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/cdrom-blocks-update']),
  });
});

test('the release before sends nothing', () => {
  expect(lintVm({}, cdrom(''), { version: '0.60.0' })).toMatchObject({ verdict: 'noise', impact: 'none' });
});

test('an unknown file is no finding', async () => {
  expect((await lintBody('cdrom {\n}', '0.68.1')).found).toEqual(['hazard cdrom-blocks-update']);
  expect((await lintBody('cdrom {\nfile_id = var.open\n}', '0.68.1')).found).toEqual([]);
});
