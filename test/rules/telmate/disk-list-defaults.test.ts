import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, listed, listedCloudInit } from '../../support/telmate.ts';

const inConfig = configVerdicts('disk-list-defaults');
const omit = (format) =>
  lintUpdate('rc6', { disk: [listed('scsi0', { format })] }, { disk: [listed('scsi0', { format: null })] });

test('an omitted format is noise only on a raw disk', () => {
  expect([omit('raw').says('disk-list-defaults'), omit('qcow2').verdict]).toEqual(['noise', 'real']);
});

test('3.0.1-rc4 gives a cloud-init entry the defaults of a disk', () => {
  expect(
    lintUpdate(
      'rc4',
      { disk: [{ ...listedCloudInit, backup: false }] },
      { disk: [{ ...listedCloudInit, format: 'raw' }] },
    ).says('disk-list-defaults'),
  ).toBe('noise');
});

test('lint-config asks for the format of disks only', async () => {
  const block = (rest) => `disk {\nslot = "scsi0"\n${rest}\n}`;
  expect(await inConfig('rc6', block(''))).toEqual(['noise']);
  for (const rest of ['format = var.unknown', 'type = "cloudinit"'])
    expect(await inConfig('rc6', block(rest))).toEqual([]);
});
