import { expect, test } from 'vitest';
import { cdrom, ISO, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a blank file_id, or a deleted block, attaches the drive', async () => {
  expect(await lintCase('bpg-cdrom-file-id-omitted')).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/host-cdrom']),
  });
  expect(await lintCase('bpg-cdrom-block-deleted')).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/host-cdrom']),
  });
});

test('a new VM gets it too', () => {
  expect(lintVm({}, cdrom(''), { actions: 'create' })).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/host-cdrom']),
  });
});

test('an empty drive, or the host drive asked for by name, is real', () => {
  expect(lintVm(cdrom(ISO), cdrom('none'))).toMatchObject({ verdict: 'real' });
  expect(lintVm(cdrom(ISO), cdrom('cdrom'))).toMatchObject({ verdict: 'real' });
});

test('a file that is not known yet is real', () => {
  expect(lintVm(cdrom(ISO), cdrom(undefined), { after_unknown: { cdrom: [{ file_id: true }] } })).toMatchObject({
    verdict: 'real',
  });
});

test('the removal that comes back afterwards is noise', () => {
  expect(lintVm(cdrom('cdrom', { interface: 'ide3' }), { cdrom: [] })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/host-cdrom']),
  });
});
