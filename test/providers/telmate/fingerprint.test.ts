import { expect, test } from 'vitest';
import { recordedVersions } from '../../../src/providers/releases.ts';
import { loadSchema } from '../../../src/providers/schema.ts';
import { versionsThatFit } from '../../../src/providers/telmate/fingerprint.ts';

const VM = 'proxmox_vm_qemu';

test.each(recordedVersions('telmate'))('the attributes of %s fit it, and few others', async (version) => {
  const { attributes, blocks } = loadSchema({ provider: 'telmate', version }).resources.get(VM);
  const empty = Object.fromEntries([
    ...[...attributes.keys()].map((name) => [name, null]),
    ...[...blocks.keys()].map((name) => [name, []]),
  ]);
  const fitting = versionsThatFit(VM, empty);
  expect(fitting).toContain(version);
  expect(fitting.length).toBeLessThanOrEqual(3);
});

test('of a partial resource, only what is there tells', () => {
  expect(versionsThatFit(VM, { disk: [{ backup: true, slot: 0 }] }, false)).toEqual(['2.9.13', '2.9.14', '3.0.1-rc1']);
});

test('no release fits old keys beside new types', () => {
  expect(versionsThatFit(VM, { disk_gb: 0, cpu: [] }, false)).toEqual([]);
});
