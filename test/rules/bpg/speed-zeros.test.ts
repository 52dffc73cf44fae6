import { expect, test } from 'vitest';
import { disk, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a block of zeros is noise', async () => {
  expect(await lintCase('bpg-speed-zeros')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/speed-zeros']),
  });
});

test('one limit among zeros is real', async () => {
  const result = await lintCase('bpg-speed-limit-set');
  expect(result).toMatchObject({ verdict: 'real', impact: 'change' });
  expect(result.rules).not.toContain('bpg/speed-zeros');
});

test('deleting a limit, or one that is not known yet, is real', () => {
  const limited = (speed: object[]) => ({ disk: [disk('scsi0', 0, { speed })] });
  expect(lintVm(limited([{ read: 50 }]), limited([]))).toMatchObject({ verdict: 'real' });
  const after_unknown = { disk: [{ speed: [{ read: true }] }] };
  expect(lintVm(limited([]), limited([{ write: 0 }]), { after_unknown })).toMatchObject({ verdict: 'real' });
});

test('--fix deletes the block, and an unknown limit is left alone', async () => {
  const { found, fixed } = await lintBody('disk {\ninterface = "scsi0"\nspeed {\nread = 0\n}\n}\n');
  expect(found).toEqual(['noise speed-zeros']);
  expect(fixed).not.toContain('speed');
  expect((await lintBody('disk {\ninterface = "scsi0"\nspeed {\nread = var.open\n}\n}\n')).found).toEqual([]);
});
