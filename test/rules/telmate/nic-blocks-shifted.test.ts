import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, nic } from '../../support/telmate.ts';

const inConfig = configVerdicts('nic-blocks-shifted');
const before = { network: [nic(0), nic(1)] };

test('blocks that change places trade the addresses that they do not set', () => {
  expect(lintUpdate('rc07', before, { network: [nic(0, { id: 1 }), nic(1, { id: 0 })] }).verdict).toBe('hazard');
});

test('blocks that take their addresses along are noise', () => {
  expect(lintUpdate('rc07', before, { network: [nic(1), nic(0)] }).verdict).toBe('noise');
});

test('lint-config tells the two apart', async () => {
  const blocks = (ids, mac) =>
    ids.map((id) => `network {\nid = ${id}\nmodel = "virtio"\nmacaddr = ${mac}\n}`).join('\n');
  expect(await inConfig('rc07', blocks([1, 0], 'null'))).toEqual(['hazard']);
  expect(await inConfig('rc07', blocks([1, 0], 'var.unknown'))).toEqual(['noise']);
  expect(await inConfig('rc07', blocks([0, 1], 'null'))).toEqual([]);
});
