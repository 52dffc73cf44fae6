import { describe, expect, test } from 'vitest';
import { lintHcl } from '../../support/configs.ts';

const block = (type: string, body: string, above = '') => `${above}\nresource "${type}" "a" {\n${body}\n}\n`;

async function findingsOf(rule: string, hcl: string, release?: string) {
  return (await lintHcl(hcl, release)).findings.filter((finding) => finding.rule === rule);
}

describe('the schema of any type', () => {
  const ACL = 'path = "/"\nrole_id = "a"';
  const complaints = async (type: string, body: string, release?: string) =>
    (await findingsOf('core/rejected-argument', block(type, body), release)).map(({ message }) => message).join();

  test.each([
    ['proxmox_lxc_guest', 'name = "a"\nnode = "n"', 'telmate@3.0.2-rc07', /has no node/],
    ['proxmox_lxc_guest', 'name = "a"', 'telmate@3.0.1-rc8', /no resource type/],
    ['proxmox_virtual_environment_pool', 'poolid = "a"', 'bpg@0.90.0', /requires pool_id.*has no poolid/],
    ['proxmox_virtual_environment_acl', `${ACL}\npropagate = "yes"`, 'bpg@0.111.1', /wants a bool/],
    ['proxmox_acl', ACL, 'bpg@0.99.0', /no resource type/],
    ['proxmox_virtual_environment_snippet', '', 'bpg@0.111.1', /no resource type/],
  ])('%s with %j is refused by %s', async (type, body, release, complaint) => {
    expect(await complaints(type, body, release)).toMatch(complaint);
  });

  test.each([
    ['proxmox_acl', ACL, 'bpg@0.100.0'],
    ['proxmox_acl', ACL, undefined],
    ['proxmox_virtual_environment_acl', ACL, 'bpg@0.60.0'],
    ['proxmox_backup_job', 'id = "a"\nschedule = "daily"\nstorage = "s"', 'bpg@0.99.0'],
    ['proxmox_virtual_environment_pool', 'pool_id = other.a.id', 'bpg@0.90.0'],
    ['proxmox_virtual_environment_of_tomorrow', 'a = 1', 'bpg@0.200.0'],
  ])('%s with %j passes on %s', async (type, body, release) => {
    expect(await complaints(type, body, release)).toBe('');
  });
});

describe('core/changes-every-run', () => {
  const VM = 'proxmox_virtual_environment_vm';
  const LOCALS = 'locals {\n text = { stamp = formatdate("YYYY", timestamp()), owner = other.a.name }\n}';
  const found = async (hcl: string) =>
    (await findingsOf('core/changes-every-run', hcl, 'bpg@0.111.1')).map(({ verdict, path }) => `${verdict} ${path}`);

  test.each([
    [block(VM, 'description = "Built ${timestamp()}"'), 'noise description'],
    [block(VM, 'description = local.text.stamp', LOCALS), 'noise description'],
    [block(VM, 'smbios {\n uuid = uuid()\n}'), 'noise smbios[0].uuid'],
    [block('proxmox_virtual_environment_file', 'source_raw {\n data = plantimestamp()\n}'), 'noise source_raw[0].data'],
    [block('proxmox_lxc', 'password = bcrypt("a")'), 'hazard password'],
  ])('finds it in %s', async (hcl, finding) => {
    expect(await found(hcl)).toEqual([finding]);
  });

  test.each([
    block(VM, 'description = local.text.owner', LOCALS),
    block(VM, 'description = false ? timestamp() : "a"'),
    block(VM, 'description = timestamp()\nlifecycle {\n ignore_changes = [description]\n}'),
    block(VM, 'description = time_static.t.rfc3339', 'resource "time_static" "t" {\n rfc3339 = timestamp()\n}'),
    block(VM, 'initialization {\n user_account {\n password = bcrypt("a")\n}\n}'),
  ])('passes %s', async (hcl) => {
    expect(await found(hcl)).toEqual([]);
  });
});

test.each([
  ['clone = "t"', '2.9.14', 1],
  ['clone = "t"\ndisk {\n type = "scsi"\n}', '2.9.14', 0],
  ['clone = "t"\ndynamic "disk" {\n for_each = other.a.disks\n content {}\n}', '2.9.14', 0],
  ['clone = "t"\ndisk_gb = 8', '2.9.11', 0],
  ['clone = "t"\nlifecycle {\n ignore_changes = [disk]\n}', '2.9.14', 0],
  ['pxe = true', '2.9.14', 0],
])('telmate/clone-disk-undeclared: %j on %s gives %i', async (body, version, count) => {
  const hcl = block('proxmox_vm_qemu', body);
  expect(await findingsOf('telmate/clone-disk-undeclared', hcl, `telmate@${version}`)).toHaveLength(count);
});
