import { expect, test } from 'vitest';
import { cloudInit, lintVm } from '../../support/bpg.ts';

test('another storage deletes the drive', () => {
  expect(lintVm(cloudInit(), cloudInit({ datastore_id: 'ceph' }))).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/cloudinit-drive-recreated']),
  });
});

test('making a drive that is not there is real', () => {
  expect(lintVm(cloudInit({ datastore_id: '', interface: '' }), cloudInit())).toMatchObject({
    verdict: 'real',
    impact: 'restart',
  });
});

test('adding the block crashes releases up to 0.74.0', () => {
  expect(lintVm({}, cloudInit(), { version: '0.74.0' })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/cloudinit-drive-recreated']),
  });
  expect(lintVm({}, cloudInit(), { version: '0.74.1' })).toMatchObject({ verdict: 'real', impact: 'restart' });
});
