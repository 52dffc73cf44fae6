import { expect, test } from 'vitest';
import { disk, lintBody, lintVm } from '../../support/bpg.ts';

const before = { disk: [disk('scsi0', 0), disk('scsi1', 1, { size: 20 })] };
/** Volume names stay at their positions, as they do in a plan. */
const swapped = (size: number) => ({ disk: [disk('scsi1', 0, { size }), disk('scsi0', 1)] });

test('a swap is noise', () => {
  expect(lintVm(before, swapped(20), { version: '0.46.6' })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/disk-order']),
  });
});

test('an edit among the moves is real', () => {
  const result = lintVm(before, swapped(30));
  expect(['disk[0].size', 'disk[0].interface', 'disk[1]'].map(result.verdictAt)).toEqual(['real', 'noise', 'noise']);
});

test('an edit that leaves no line of its own is not lost', () => {
  expect(lintVm(before, swapped(10)).verdictAt('disk[0].interface')).toBe('hazard');
});

test('an unsorted list stands only on old releases', async () => {
  const body =
    'disk {\ninterface = "scsi1"\nfile_format = "raw"\n}\ndisk {\ninterface = "scsi0"\nfile_format = "raw"\n}\n';
  expect((await lintBody(body, '0.53.1')).found).toEqual(['noise disk-order']);
  expect((await lintBody(body, '0.54.0')).found).toEqual([]);
});
