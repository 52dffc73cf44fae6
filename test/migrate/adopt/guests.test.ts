import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lintConfig } from '../../../src/api/index.ts';
import { loadConfiguration } from '../../../src/hcl/configuration.ts';
import { resourceConfigIn } from '../../../src/lint/configured.ts';
import { adoptFrom, handMade, handMadeOnly, requiring } from '../../support/adoption.ts';
import { casesIn, recording, scratchFolder } from '../../support/folders.ts';
import { installed, terraform } from '../../support/programs.ts';

const withConfig = (vmid: number, config: object, guest: object = {}) => {
  const world = handMadeOnly(vmid);
  Object.assign(world.guests[vmid].config, config);
  Object.assign(world.guests[vmid], guest);
  return JSON.parse(JSON.stringify(world));
};

describe.each(['bpg', 'telmate'])('guests that were made by hand, for %s', (to) => {
  test('give the HCL that the real provider judged, and no secret', async () => {
    const { hcl, read, report, requests, dir } = await adoptFrom(handMade(), { to });
    await expect(hcl).toMatchFileSnapshot(`../../fixtures/adopt/${to}.tf`);
    expect(hcl + read('terraform.tfstate') + JSON.stringify(report)).not.toMatch(/hunter2|abcd1234/);
    expect(requests.filter((request) => !request.startsWith('GET '))).toEqual([]);
    if (installed('terraform')) expect(await terraform('terraform', dir, ['fmt', '-check'])).toBe('');
  });

  test.each([
    '${a} %{ if b } $${c} "d" \\e',
    'one\nEOT\n  EOT_2\n${two}\n\n%{three}',
    'a\tb\nc  \nd',
    '# note\n<<EOT\n}\n\u202e',
  ])('keep the notes %j as text', async (description) => {
    const { dir, report } = await adoptFrom(withConfig(100, { description }), { to });
    const { values } = resourceConfigIn(await loadConfiguration(dir), report.resources[0].address);
    expect((values.description as string).trimEnd()).toBe(description);
  });
});

test('bpg holds every one, and says what the HCL lacks', async () => {
  const { report, said } = await adoptFrom(handMade(), { to: 'bpg' });
  expect([report.blockers, report.resources.filter((it) => it.firstUpdateRestarts)]).toEqual([[], []]);
  expect(said('core/adopt-left-out')).toEqual(
    expect.arrayContaining([
      'The HCL does not describe ide0.',
      'The HCL does not describe unused0 and the snapshots.',
      'The HCL does not describe the hidden option of cpu.',
      'The HCL does not describe lxc.cgroup2.devices.allow and lxc.mount.entry.',
      expect.stringContaining('under high availability'),
    ]),
  );
  const misread = said('core/adopt-misread').join('\n');
  for (const what of ['balloon', 'cpu', 'cores', 'the replicate option of rootfs'])
    expect(misread).toContain(`default for ${what},`);
  expect(said('core/pending-changes')).toEqual([expect.stringContaining('A change of memory')]);
  expect(said('core/adopt-replacement')).toHaveLength(1);
});

test('Telmate is blocked by what an update would harm, and the rest is written', async () => {
  const { report, state } = await adoptFrom(handMade(), { to: 'telmate' });
  expect(Object.fromEntries(report.blockers.map(({ address, message }) => [address, message]))).toEqual({
    'proxmox_vm_qemu.gpu': expect.stringContaining('writes "cpu: host,flags=+pcid"'),
    'proxmox_vm_qemu.old': expect.stringContaining('has no cpu'),
    'proxmox_vm_qemu.pending': expect.stringContaining('memory is pending'),
    'proxmox_vm_qemu.pw': expect.stringContaining('cloud-init password'),
    'proxmox_vm_qemu.haos': expect.stringContaining('agent: enabled=1'),
    'proxmox_vm_qemu.misc': expect.stringContaining('cpulimit: 1'),
    'proxmox_lxc.gap': expect.stringContaining('mountoptions of rootfs'),
    'proxmox_vm_qemu.linked': expect.stringContaining('deletes shares'),
  });
  expect([report.status, state.resources.length]).toEqual(['written', Object.keys(handMade().guests).length - 8]);
  expect(report.script).toContain('qm set 104 --cpu kvm64');
});

test.each([
  ['telmate', 200, { cpuunits: undefined }, 'pct set 200 --cpuunits 100', { cpuunits: '100' }],
  ['telmate', 100, { cpu: undefined }, 'qm set 100 --cpu kvm64', { cpu: 'kvm64' }],
  ['telmate', 100, { cpu: 'cputype=host' }, 'qm set 100 --cpu host', { cpu: 'host' }],
  ['bpg', 100, { lock: 'backup' }, 'qm unlock 100', {}],
  ['bpg', 100, { net2: 'virtio=BC:24:11:00:00:02' }, 'qm set 100 --net1', { net1: 'virtio=BC:24:11:00:00:01' }],
])('%s: guest %d with %j is blocked until `%s`', async (to, vmid, config, command, mended) => {
  const { report, read } = await adoptFrom(withConfig(vmid, config), { to });
  expect([report.status, read('adopted.tf'), read('terraform.tfstate')]).toEqual(['blocked', '', '']);
  expect(report.blockers.map(({ help }) => help)).toEqual([expect.stringContaining(command)]);
  const after = await adoptFrom(withConfig(vmid, { ...config, lock: undefined, ...mended }), { to });
  expect(after.report.status).toBe('written');
});

test.each([
  { args: '-fw_cfg name=opt/x,string=Zm9v-1234' },
  { smbios1: `serial=${btoa('ds=nocloud;s=http://ops:Zm9v-1234@192.0.2.1/')},base64=1` },
])('the secret in %j is not written', async (config) => {
  const { hcl, read, report } = await adoptFrom(withConfig(100, config), { to: 'bpg' });
  expect([report.status, (hcl + read('terraform.tfstate')).includes('Zm9v')]).toEqual(['written', false]);
});

test("a password's hash, which a node's own file has, is not written", async () => {
  const { hcl, read } = await adoptFrom(withConfig(111, { cipassword: '$5$salt$Zm9vYmFyYmF6cXV4' }), { to: 'bpg' });
  expect(hcl + read('terraform.tfstate')).not.toContain('Zm9v');
  expect(hcl).not.toContain('password =');
});

test('what an older release misreads is ignored where that is safe, and blocks where it is not', async () => {
  const on = (source: string, version: string) =>
    adoptFrom(handMadeOnly(101), {}, scratchFolder({ 'versions.tf': requiring(source, version) }));
  const ignored = async (version: string) => (await on('bpg/proxmox', version)).hcl.match(/(?<=^ {6})\S+(?=,$)/gm);
  expect(await ignored('0.111.1')).toBeNull();
  expect(await ignored('0.82.0')).toEqual(['keyboard_layout', 'agent[0].type']);
  expect(await ignored('0.46.6')).toEqual(['keyboard_layout', 'agent[0].type', 'vga', 'cpu[0].architecture']);
  expect((await on('Telmate/proxmox', '3.0.1-rc6')).report.script).toContain('qm set 101 --onboot 0');
});

test('the HCL is for the release that is pinned', async () => {
  const hclFor = async (source: string, version: string) =>
    (await adoptFrom(handMadeOnly(102), {}, scratchFolder({ 'versions.tf': requiring(source, version) }))).hcl;
  expect(await hclFor('Telmate/proxmox', '3.0.1-rc6')).toMatch(/cpu_type += "x86-64-v2-AES"[^]*/);
  expect(await hclFor('Telmate/proxmox', '3.0.2-rc07')).toMatch(/cpu \{\n +type += "x86-64-v2-AES"/);
  expect(await hclFor('bpg/proxmox', '0.68.1')).toMatch(/cdrom \{[^}]*enabled += true/);
  expect(await hclFor('bpg/proxmox', '0.111.1')).not.toContain('enabled');
});

// That one has a gap among its NICs.
test.each(casesIn('upgrades').filter((name) => name !== 'telmate-rc6-list'))(
  'every guest of %s goes to bpg, as HCL in which the linter finds no hazard',
  async (name) => {
    const world = JSON.parse(readFileSync(recording('upgrades', name, 'world.json'), 'utf8'));
    const { report, state, dir } = await adoptFrom(world, { to: 'bpg' });
    const vmids = Object.keys(world.guests).filter((vmid) => world.guests[vmid].config.template !== '1');
    expect([report.blockers, state.resources.map(({ instances }) => instances[0].attributes.id)]).toEqual([[], vmids]);
    const { findings } = await lintConfig({ paths: [dir] });
    expect(findings.filter(({ verdict }) => verdict === 'hazard').map(({ rule }) => rule)).toEqual([]);
  },
);
