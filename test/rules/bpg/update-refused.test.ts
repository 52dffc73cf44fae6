import { expect, test } from 'vitest';
import { disk, lintContainer, lintVm } from '../../support/bpg.ts';

const held = { reboot_after_update: false, disk: [disk('scsi0', 0)], memory: [{ dedicated: 1024 }] };
const moved = { disk: [disk('scsi0', 0, { datastore_id: 'ceph' })] };

test('a move that may not stop the VM fails from 0.100.0', () => {
  expect(lintVm(held, moved)).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/update-refused']),
  });
  expect(lintVm(held, moved, { version: '0.99.0' })).toMatchObject({ verdict: 'real', impact: 'restart' });
  expect(lintVm({ ...held, started: false }, moved)).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('a resize fails only beside a restart that is withheld', () => {
  const grown = { disk: [disk('scsi0', 0, { size: 20 })] };
  expect(lintVm(held, grown)).toMatchObject({ verdict: 'real', impact: 'change' });
  expect(lintVm(held, { ...grown, memory: [{ dedicated: 512 }] })).toMatchObject({ verdict: 'hazard', impact: 'fail' });
});

test('protection keeps a disk', () => {
  expect(
    lintVm({ protection: true, disk: [disk('scsi0', 0), disk('scsi1', 1)] }, { disk: [disk('scsi0', 0)] }),
  ).toMatchObject({ verdict: 'hazard', impact: 'fail', rules: expect.arrayContaining(['bpg/update-refused']) });
});

test('a template stays one', () => {
  expect(lintVm({ template: true }, { template: false })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/update-refused']),
  });
});

test('a stopped container is rebooted up to 0.60.0', () => {
  const sides = [{ started: false, memory: [{ dedicated: 512 }] }, { memory: [{ dedicated: 1024 }] }] as const;
  expect(lintContainer(...sides, { version: '0.60.0' })).toMatchObject({ verdict: 'hazard', impact: 'fail' });
  expect(lintContainer(...sides, { version: '0.60.1' })).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('a request with nothing in it is refused', () => {
  const before = { device_passthrough: [{ path: '/dev/dri/card0' }] };
  expect(lintContainer(before, { device_passthrough: [] })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/update-refused']),
  });
  expect(lintContainer(before, { device_passthrough: [], description: 'new' })).toMatchObject({
    verdict: 'real',
    impact: 'restart',
  });
});
