import { expect, test } from 'vitest';
import { cloudInit, disk, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const addCloudInit = (slot: string) =>
  lintVm({ disk: [disk('scsi0', 0), disk('ide0', 1)], initialization: [] }, cloudInit({ interface: slot }));

test('a new cloud-init drive in the slot of a disk is a loss', () => {
  const result = addCloudInit('ide0');
  expect(result).toMatchObject({ verdict: 'hazard', impact: 'loss' });
  expect(result.finding('core/volume-lost').message).toContain('volume on ide0 is detached');
});

test('in a free slot it loses nothing', () => {
  const { rules, verdict } = addCloudInit('ide2');
  expect(rules).not.toContain('core/volume-lost');
  expect(verdict).toBe('real');
});

test('it leaves a loss to the rule that explains it', async () => {
  const { rules, impact } = await lintCase('bpg-disk-removed');
  expect(impact).toBe('loss');
  expect(rules).toContain('bpg/disk-removed');
  expect(rules).not.toContain('core/volume-lost');
});
