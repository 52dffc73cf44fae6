import { expect, test } from 'vitest';
import { cloudInit, lintContainer, lintVm } from '../../support/bpg.ts';

const nics = (...list: object[]) => ({ network_device: list.map((nic) => ({ bridge: 'vmbr0', ...nic })) });
const ipv4 = (address: string, gateway: string | null) => cloudInit({ ip_config: [{ ipv4: [{ address, gateway }] }] });

test('a NIC that is removed or disconnected is a hazard', () => {
  expect(lintVm(nics({}, {}), nics({}))).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/network-cut-off']),
  });
  expect(lintVm(nics({ disconnected: false }), nics({ disconnected: true }))).toMatchObject({ verdict: 'hazard' });
});

test('a new NIC or VLAN is real', () => {
  expect(lintVm(nics({ vlan_id: 1 }), nics({ vlan_id: 2 }, {}))).toMatchObject({ verdict: 'real' });
});

test('a gateway that goes is a hazard, except for DHCP', () => {
  const before = ipv4('192.0.2.10/24', '192.0.2.1');
  expect(lintVm(before, ipv4('192.0.2.10/24', null))).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/network-cut-off']),
  });
  expect(lintVm(before, ipv4('dhcp', null))).toMatchObject({ verdict: 'real' });
});

test("a deleted ip_config clears a container's address, but not a VM's", () => {
  const sides = [ipv4('192.0.2.10/24', null), cloudInit({ ip_config: [] })] as const;
  const nic = { network_interface: [{ name: 'eth0', bridge: 'vmbr0' }] };
  expect(lintContainer({ ...nic, ...sides[0] }, sides[1])).toMatchObject({ verdict: 'hazard' });
  expect(lintVm(...sides)).toMatchObject({ verdict: 'noise' });
});
