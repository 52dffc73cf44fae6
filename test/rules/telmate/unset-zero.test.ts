import { expect, test } from 'vitest';
import { cdrom, lintUpdate, nic, tree } from '../../support/telmate.ts';

test('0 and -1 against null are noise, and any other number is real', () => {
  const result = lintUpdate(
    '2.9.11',
    { disk_gb: 0, network: [nic(0, { mtu: 0, tag: -1, queues: 4 })] },
    { disk_gb: null, network: [nic(0)] },
  );
  expect(['disk_gb', 'network[0].mtu', 'network[0].tag', 'network[0].queues'].map(result.verdictAt)).toEqual([
    'noise',
    'noise',
    'noise',
    'real',
  ]);
});

test('a device whose values are all zero still comes and goes', () => {
  expect(lintUpdate('rc07', { usb: [] }, { usb: [{ id: 0, usb3: false }] }).verdict).toBe('real');
  expect(lintUpdate('rc07', tree({ ide0: cdrom() }), tree({})).verdict).toBe('real');
});
