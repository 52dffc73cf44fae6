import { expect, test } from 'vitest';
import { lintUpdate, nic } from '../../support/telmate.ts';

const before = { ipconfig1: 'ip=dhcp', network: [nic(0), nic(1)] };

test('a cleared address is a hazard from 3.0.1-rc4, and noise until then', () => {
  expect(['rc4', 'rc3'].map((release) => lintUpdate(release, before, { ipconfig1: null }).verdict)).toEqual([
    'hazard',
    'noise',
  ]);
});

test('an address that changes, is not known yet, or goes with its NIC is a real change', () => {
  expect(lintUpdate('rc07', before, { ipconfig1: 'ip=192.0.2.2/24' }).verdict).toBe('real');
  expect(lintUpdate('rc07', before, { ipconfig1: undefined }, { unknown: { ipconfig1: true } }).verdict).toBe('real');
  expect(lintUpdate('rc07', before, { ipconfig1: null, network: [nic(0)] }).verdict).toBe('real');
});
