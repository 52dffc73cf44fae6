import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

// The recorded apply gave "boot: order=virtio0 -> order=virtio0;ide2".
const JOINS_BOOT_ORDER = 'generated-plans/bpg-cdrom-enabled-alters-boot-order';

test.each([false, true])('a noise line whose drive joins the boot order is real (guest facts: %s)', async (facts) => {
  const result = await lintCase(JOINS_BOOT_ORDER, { facts });
  expect(result).toMatchObject({ verdict: 'real', impact: 'change' });
  expect(result.verdictAt('cdrom')).toBe('noise');
  expect(result.finding('core/hidden-change').message).toContain('also changes boot');
});

test('it says nothing where the boot order has the drive already', async () => {
  const edit = ({ before, after }) => (before.boot_order = after.boot_order = ['virtio0', 'ide2']);
  const { rules, verdict } = await lintCase(JOINS_BOOT_ORDER, { edit });
  expect(rules).not.toContain('core/hidden-change');
  expect(verdict).toBe('noise');
});
