import { expect, test } from 'vitest';
import { cdrom, disk, lintUpdate, mount, tree } from '../../support/telmate.ts';

test('protection turns the loss of a drive into a failed apply', () => {
  const result = lintUpdate('rc07', { protection: true, ...tree({ scsi1: disk() }) }, tree({}));
  expect([result.says('drive-change-refused'), result.impact]).toEqual(['hazard', 'fail']);
});

test('protection does not stop the swap for a blank disk', () => {
  const result = lintUpdate(
    'rc07',
    { protection: true, ...tree({ scsi1: disk() }) },
    tree({ scsi1: disk({ size: '1G' }) }),
  );
  expect([result.says('drive-change-refused'), result.impact]).toEqual([undefined, 'loss']);
});

test('a CD drive becomes a disk only while the VM is stopped', () => {
  const swap = (vm_state) =>
    lintUpdate('rc07', { vm_state, ...tree({ ide0: cdrom() }) }, tree({ ide0: disk() })).impact;
  expect([swap('running'), swap('stopped')]).toEqual(['fail', 'change']);
});

test('the volumes of a protected container cannot change', () => {
  const result = lintUpdate(
    'rc07',
    { protection: true, mountpoint: [mount(0)] },
    { mountpoint: [mount(0, { size: '20G' })] },
    { container: true },
  );
  expect(result.impact).toBe('fail');
});
