import { expect, test } from 'vitest';
import { cloudInit, lintUpdate, settled, tree } from '../../support/telmate.ts';

const before = tree({ ide2: cloudInit() });

test('another slot or storage makes a new drive', () => {
  for (const after of [tree({ ide3: cloudInit() }), tree({ ide2: cloudInit('nfs') })])
    expect(lintUpdate('rc07', before, after)).toMatchObject({
      rules: expect.arrayContaining(['telmate/cloud-init-drive-remade']),
      impact: 'loss',
    });
});

test('any update remakes a qcow2 drive, and keeps a raw one', () => {
  const impactWith = (ide2) => lintUpdate('rc07', before, { name: 'b' }, { guests: { 100: settled({ ide2 }) } }).impact;
  expect(impactWith('nfs:100/vm-100-cloudinit.qcow2,media=cdrom')).toBe('loss');
  expect(impactWith('ceph:vm-100-cloudinit,media=cdrom')).toBe('change');
});
