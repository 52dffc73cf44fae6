import { expect, test } from 'vitest';
import { CLONE, disk, lintContainer, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const memory = (dedicated: number) => ({ memory: [{ dedicated }] });
const impactsOn = (versions: string[], before: object, edits: object, lint = lintVm) =>
  versions.map((version) => lint(before, edits, { version }).impact);

test('a needless restart is noise, and says that the VM is powered off', async () => {
  expect((await lintCase('bpg-keys-newline-restarts')).finding('bpg/restart')).toMatchObject({
    verdict: 'noise',
    message: expect.stringContaining('powered off'),
  });
});

test('a description restarts nothing', async () => {
  expect(await lintCase('bpg-description-and-tag')).toMatchObject({ verdict: 'real', impact: 'change', rules: [] });
});

test('more memory is hot-plugged as the release and the VM allow', () => {
  expect(impactsOn(['0.89.0', '0.89.1', '0.95.0'], memory(512), memory(1024))).toEqual([
    'restart',
    'change',
    'restart',
  ]);
  const pluggable = { hotplug: 'disk,memory', ...memory(1024) };
  expect([2048, 512].map((size) => lintVm(pluggable, memory(size)).impact)).toEqual(['change', 'restart']);
});

test('more cores were hot-plugged for a few releases', () => {
  expect(impactsOn(['0.89.0', '0.93.1', '0.94.0'], { cpu: [{ cores: 1 }] }, { cpu: [{ cores: 2 }] })).toEqual([
    'restart',
    'change',
    'restart',
  ]);
});

test('a NIC restarts a VM up to 0.89.0', () => {
  expect(
    impactsOn(['0.89.0', '0.89.1'], { network_device: [{ vlan_id: 1 }] }, { network_device: [{ vlan_id: 2 }] }),
  ).toEqual(['restart', 'change']);
});

test('any disk edit restarts it from 0.49.0 to 0.66.1', () => {
  expect(
    impactsOn(['0.48.4', '0.49.0', '0.66.2'], { disk: [disk('scsi0', 0)] }, { disk: [disk('scsi0', 0, { size: 20 })] }),
  ).toEqual(['change', 'restart', 'change']);
});

test('facts show whether a disk lacks aio', async () => {
  expect(await lintCase('bpg-clone-speed-zeros-restarts', { facts: true })).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/restart']),
  });
  const facts = { 100: 'scsi0: local-lvm:vm-100-disk-0,aio=io_uring' };
  expect(
    lintVm(
      { ...CLONE, disk: [disk('scsi0', 0)] },
      { disk: [disk('scsi0', 0, { size: 20 })] },
      { version: '0.68.1', facts },
    ),
  ).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('a stopped VM is restarted only by an old release that also starts it', () => {
  const stopped = { started: false, ...memory(1024) };
  expect(lintVm(stopped, memory(512)).impact).toBe('change');
  expect(impactsOn(['0.99.0', '0.100.0'], stopped, { started: true, ...memory(512) })).toEqual(['restart', 'change']);
});

test('reboot_after_update = false leaves a caveat', () => {
  expect(lintVm({ reboot_after_update: false, ...memory(1024) }, memory(512))).toMatchObject({
    impact: 'change',
    caveats: [expect.stringContaining('withholds')],
  });
});

test("a container's cores are live from 0.77.0", () => {
  expect(impactsOn(['0.76.1', '0.77.0'], { cpu: [{ cores: 1 }] }, { cpu: [{ cores: 2 }] }, lintContainer)).toEqual([
    'restart',
    'change',
  ]);
});
