import { expect, test } from 'vitest';
import { cdrom, disk, lintUpdate, listed, listedCloudInit, tree } from '../../support/telmate.ts';

const two = tree({ scsi0: disk(), virtio1: disk() });

test('a disk that leaves the tree is lost', () => {
  const result = lintUpdate('rc07', two, tree({ scsi0: disk() }));
  expect(result).toMatchObject({ verdict: 'hazard', impact: 'loss' });
  expect(result.finding('telmate/drive-removed').message).toContain('virtio1');
});

test("in a list that shifts, only the lost drive's old index is a hazard", () => {
  const result = lintUpdate('rc6', { disk: [listedCloudInit, listed('scsi0')] }, { disk: [listed('scsi0')] });
  expect([result.verdictAt('disk[0]'), result.verdictAt('disk[1]')]).toEqual(['hazard', 'noise']);
  expect(result.finding('telmate/drive-removed').message).toContain('cloud-init drive on ide2');
});

test('a new slot name for the same block loses the disk', () => {
  expect(lintUpdate('rc07', { disk: [listed('scsi1')] }, { disk: [listed('scsi2')] }).impact).toBe('loss');
});

test('a slot that is ignored, a CD drive, and a list that is not known yet lose nothing', () => {
  expect(lintUpdate('rc07', two, tree({ scsi0: disk(), virtio1: { ignore: true } })).verdict).toBe('noise');
  expect(lintUpdate('rc07', tree({ scsi1: cdrom() }), tree({})).verdict).toBe('real');
  expect(
    lintUpdate('rc07', { disk: [listed('scsi0')] }, { disk: undefined }, { unknown: { disk: true } }).verdict,
  ).toBe('real');
});

test('an EFI disk goes with its block only in 3.0.2-rc08', () => {
  const removeEfi = (release) =>
    lintUpdate(release, { efidisk: [{ storage: 'ceph', efitype: '4m' }] }, { efidisk: [] });
  expect([removeEfi('rc08').impact, removeEfi('rc09').impact]).toEqual(['loss', 'none']);
});
