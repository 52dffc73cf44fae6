import { expect, test } from 'vitest';
import { lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('the lists go unknown beside the edit that causes it', async () => {
  const result = await lintCase('bpg-address-lists-unknown');
  expect(result.verdictAt('ipv4_addresses')).toBe('noise');
  expect(result.verdictAt('network_device[0].rate_limit')).toBe('real');
});

test("a NIC's own address that goes unknown is real", () => {
  expect(
    lintVm(
      { network_device: [{ mac_address: 'BC:24:11:00:64:00' }] },
      { network_device: [{}] },
      { after_unknown: { network_device: [{ mac_address: true }] } },
    ),
  ).toMatchObject({ verdict: 'real' });
});
