import { expect, test } from 'vitest';
import { disk, lintContainer, lintVm } from '../../support/bpg.ts';

const backup = (isOn: boolean) => ({ disk: [disk('virtio0', 0, { backup: isOn })] });

test('turning backups off is a hazard, and on is real', () => {
  expect(lintVm(backup(true), backup(false))).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/backup-turned-off']),
  });
  expect(lintVm(backup(false), backup(true))).toMatchObject({ verdict: 'real' });
});

test('a mount point counts', () => {
  expect(lintContainer({ mount_point: [{ backup: true }] }, { mount_point: [{ backup: false }] })).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/backup-turned-off']),
  });
});

test('it is seen beside a disk whose slot is not known yet', () => {
  const { disk: disks } = backup(false);
  const after_unknown = { disk: [{}, { interface: true }] };
  expect(lintVm(backup(true), { disk: [...disks, { size: 8 }] }, { after_unknown }).rules).toContain(
    'bpg/backup-turned-off',
  );
});
