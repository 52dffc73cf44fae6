import { expect, test } from 'vitest';
import { lintContainer } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const mount = (volume: string) => ({ mount_point: [{ path: '/data', volume }] });

test('another storage detaches the volume', async () => {
  expect(await lintCase('bpg-container-mount-point-moved')).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/mount-point-replaced']),
  });
});

test('another folder of the node is real', () => {
  expect(lintContainer(mount('/srv/a'), mount('/srv/b'), { version: '0.82.0' })).toMatchObject({
    verdict: 'real',
    impact: 'restart',
  });
});
