import { expect, test } from 'vitest';
import { disk, lintBody, lintVm } from '../../support/bpg.ts';

const limits = (...reads: number[]) => ({
  disk: reads.map((read, index) => disk(`scsi${index}`, index, { speed: read ? [{ read }] : [] })),
});

test('a limit on the second disk is never sent', () => {
  expect(lintVm(limits(0, 0), limits(0, 50), { version: '0.91.0' })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/speed-from-first-disk']),
  });
});

test('the next release sends it', () => {
  expect(lintVm(limits(0, 0), limits(0, 50), { version: '0.92.0' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
    rules: [],
  });
});

test('a limit on the first disk reaches the second', () => {
  expect(lintVm(limits(0, 0), limits(50, 0), { version: '0.82.0' }).finding('bpg/speed-from-first-disk')).toMatchObject(
    { verdict: 'real', path: 'disk[1].speed' },
  );
});

test('the HCL shows it', async () => {
  expect(
    (
      await lintBody(
        'disk {\ninterface = "scsi0"\n\n}\ndisk {\ninterface = "scsi1"\nspeed {\nread = 50\n}\n}\n',
        '0.82.0',
      )
    ).found,
  ).toEqual(['noise speed-from-first-disk']);
});
