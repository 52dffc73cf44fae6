import { expect, test } from 'vitest';
import { lintBody, lintContainer } from '../../support/bpg.ts';

const mount = (rest: object) => ({ mount_point: [{ path: '/data', volume: 'local-lvm:vm-100-disk-1', ...rest }] });

test('another unit is noise', () => {
  expect(lintContainer(mount({ size: '8G' }), mount({ size: '8192M' }), { version: '0.82.0' })).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/mount-point-size']),
  });
});

test('another size is no matter of spelling', () => {
  expect(lintContainer(mount({ size: '8G' }), mount({ size: '8193M' })).rules).not.toContain('bpg/mount-point-size');
});

test('it is a hazard where it replaces the container, and --fix respells it', async () => {
  const { found, fixed } = await lintBody(
    'mount_point {\npath = "/data"\nvolume = "ceph"\nsize = "1024G"\n}',
    '0.93.0',
    { type: 'container' },
  );
  expect(found).toEqual(['hazard mount-point-size']);
  expect(fixed).toContain('size = "1T"');
});
