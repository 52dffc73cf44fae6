import { expect, test } from 'vitest';
import {
  cloudInit,
  configVerdicts,
  disk,
  lintCreate,
  lintUpdate,
  listed,
  settled,
  tree,
} from '../../support/telmate.ts';

const inConfig = configVerdicts('cloud-init-drive-missing');
const clone = { clone: 'ubuntu', ipconfig0: 'ip=dhcp' };

test('a clone with settings and no drive loses it', () => {
  expect(lintCreate('rc07', { ...clone, ...tree({ scsi0: disk() }) })).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
  });
});

test('a declared or ignored drive is kept, and 2.x keeps it anyway', () => {
  for (const ide2 of [cloudInit(), { ignore: true }])
    expect(lintCreate('rc07', { ...clone, ...tree({ ide2, scsi0: disk() }) }).verdict).toBe('real');
  expect(lintCreate('2.9.14', clone).verdict).toBe('real');
});

test('in 3.0.1-rc1, cicustom and a computed nameserver do not keep it', () => {
  const base = {
    clone: 'ubuntu',
    cicustom: 'user=local:snippets/u.yml',
    cloudinit_cdrom_storage: 'ceph',
    ...tree({ scsi0: disk() }),
  };
  expect(lintCreate('rc1', base, { unknown: { nameserver: true } }).verdict).toBe('hazard');
  expect(lintCreate('rc1', base, { unknown: { ipconfig0: true } }).verdict).toBe('real');
});

test('an update of a list may delete it unseen, unless guest facts show none', () => {
  const before = { ...clone, disk: [listed('scsi0')] };
  expect(lintUpdate('rc07', before, { name: 'b' }).verdict).toBe('hazard');
  expect(lintUpdate('rc07', before, { name: 'b' }, { guests: { 100: settled() } }).verdict).toBe('real');
});

test('lint-config finds it, and is silent where the drives are unknown', async () => {
  const body = 'clone = "ubuntu"\nciuser = var.unknown\n';
  expect(await inConfig('rc6', body)).toEqual(['hazard']);
  expect(
    await inConfig('rc6', `${body}dynamic "disk" {\nfor_each = var.unknown\ncontent {\nslot = disk.key\n}\n}`),
  ).toEqual([]);
});
