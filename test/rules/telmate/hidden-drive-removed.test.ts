import { expect, test } from 'vitest';
import { disk, lintUpdate, listed, settled, tree } from '../../support/telmate.ts';

const before = { name: 'a', disk: [listed('scsi0')] };
const guests = (keys) => ({ guests: { 100: settled({ scsi0: 'ceph:vm-100-disk-0,size=20G', ...keys }) } });
const dataDisk = guests({ sata0: 'ceph:vm-100-disk-1,size=50G' });

test('it is a caveat without guest facts, and a loss with them', () => {
  expect(lintUpdate('rc07', before, { name: 'b' })).toMatchObject({
    verdict: 'real',
    caveats: [expect.stringContaining('--guest-configs')],
  });
  expect(lintUpdate('rc07', before, { name: 'b' }, dataDisk)).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('a guest with no other drive, and the tree, hide nothing', () => {
  expect(lintUpdate('rc07', before, { name: 'b' }, guests({}))).toMatchObject({ verdict: 'real', caveats: [] });
  expect(lintUpdate('rc07', tree({ scsi0: disk() }), { name: 'b' }).caveats).toEqual([]);
});

test('declaring the hidden disk keeps it, unless the size is too small', () => {
  const declare = (size) =>
    lintUpdate('rc07', before, { disk: [listed('sata0', { size }), listed('scsi0')] }, dataDisk).verdict;
  expect([declare('50G'), declare('10G')]).toEqual(['real', 'hazard']);
});

test('a hidden CD drive is a real change that restarts the VM', () => {
  expect(lintUpdate('rc07', before, { agent_timeout: 1 }, guests({ ide2: 'none,media=cdrom' }))).toMatchObject({
    verdict: 'real',
    impact: 'restart',
  });
});
