import { expect, test } from 'vitest';
import { lintContainer } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const mount = (rest: object) => ({ mount_point: [{ path: '/data', volume: 'local-lvm:vm-100-disk-1', ...rest }] });

test('deleting the first of two is a hazard', async () => {
  expect(await lintCase('bpg-container-mount-point-shifted')).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/mount-points-shift']),
  });
});

test('a new path for one is real', () => {
  expect(lintContainer(mount({}), mount({ path: '/srv' }))).toMatchObject({ verdict: 'real', impact: 'restart' });
});
