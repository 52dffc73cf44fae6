import { describe, expect, test } from 'vitest';
import { assertValidHcl } from '../../../src/hcl/parse.ts';
import { scratchFolder } from '../../support/folders.ts';
import { estateCopy, migrateFolder, migrateModule } from '../../support/migrations.ts';
import { squeezed } from '../bpg/support.ts';

const TO_BPG = { to: 'bpg', template: ['ubuntu=9000'] };
const vm = (body: string, name = 'a') => `resource "proxmox_vm_qemu" "${name}" {\n  target_node = "n"\n${body}\n}\n`;
const disk = (size: string, more = '') => `disk {\ntype = "scsi"\nstorage = "s"\nsize = ${size}\n${more}\n}`;
const variable = (name: string, fallback: string) => `variable "${name}" {\n  default = ${fallback}\n}\n`;

async function convert(hcl: string, settings = {}) {
  const result = await migrateModule(`variable "x" {}\nvariable "y" {}\n${hcl}`, { ...TO_BPG, ...settings });
  await assertValidHcl('main.tf', result.hcl);
  return { ...result, hcl: squeezed(result.hcl) };
}

/** A module `vm` under a root that calls it with these arguments. */
async function convertCalled(module: string, given: string) {
  const requirement = 'terraform {\n  required_providers {\n    proxmox = { source = "telmate/proxmox" }\n  }\n}\n';
  const dir = scratchFolder({
    'main.tf': `${requirement}module "m" {\n  source = "./vm"\n${given}\n}\n`,
    'vm/main.tf': requirement + module,
  });
  const { files, blocked } = await migrateFolder(dir, { ...TO_BPG, keeps: 'config' });
  expect(blocked).toEqual([]);
  return { root: squeezed(files['main.tf']), module: squeezed(files['vm/main.tf']) };
}

test.each([
  ['ipconfig0 = format("ip=%s/24,gw=%s", var.x, var.y)', 'ipv4 { address = "${var.x}/24" gateway = var.y } }'],
  ['ipconfig0 = format("ip=10.0.0.%02d/%d", var.x, 24)', 'address = "10.0.0.${format("%02d", var.x)}/24" }'],
  ['ipconfig0 = join(",", ["ip=${var.x}", "gw=${var.y}"])', 'ipv4 { address = var.x gateway = var.y } }'],
  ['ipconfig0 = "ip=${var.x}${var.y != "" ? ",gw=${var.y}" : ""}"', 'var.x gateway = var.y != "" ? var.y : null'],
  ['cicustom = var.x == null ? null : "user=${var.x}"', 'initialization { user_data_file_id = var.x }'],
  [disk('format("%dG", var.x)'), 'size = var.x }'],
  ['sshkeys = <<EOF\n  ${var.x}\n  EOF', 'ssh_keys = compact(split("\\n", trimspace(var.x))) }'],
  ['sshkeys = <<EOF\n  ${var.x}\n  ${var.y}\n  EOF', 'trimspace("${var.x}\\n${var.y}")'],
  ['oncreate = false', 'started = false # bpg also stops it again'],
  ['sshkeys = var.x == null ? null : file(var.x)', 'var.x == null ? null : compact(split("\\n", trimspace(file('],
  ['network {\nmodel = "virtio"\ntag = max(var.x, 0)\n}', 'vlan_id = max(var.x, 0) }'],
  ['ssh_user = "ops"\nprovisioner "local-exec" {\ncommand = "ssh ${self.ssh_user}@h"\n}', '"ssh ops@h"'],
  ['lifecycle {\nignore_changes = [network["mtu"]]\n}', 'ignore_changes = [network_device[0].mtu]'],
  [`ciuser = "u"\n${disk('"8G"')}`, 'initialization { datastore_id = "s"'],
])('%s', async (body, expected) => {
  expect((await convert(vm(body))).hcl).toContain(expected);
});

describe('an input of another type', () => {
  test('is wrapped once, in a local that blocks share, if its values are out of view', async () => {
    const body = `ipconfig0 = var.x\n${disk('var.y')}`;
    const { hcl } = await convert(vm(body) + vm(body, 'b'));
    expect(hcl.match(/regexall|floor/g)).toEqual(['regexall', 'floor']);
    expect(hcl.match(/size = local\.y_gb|gateway = try\(local\.x_options\.gw, null\)/g)).toHaveLength(4);
  });

  test('is converted where it is written, if they are in view', async () => {
    const locals = 'locals {\n  ip = "ip=192.0.2.5/24,gw=192.0.2.1"\n  size = "20G"\n}\n';
    const { hcl } = await convert(locals + vm(`ipconfig0 = local.ip\n${disk('local.size')}`));
    expect(hcl).toContain('ip = { ip = "192.0.2.5/24", gw = "192.0.2.1" } size = 20');
    expect(hcl).toContain('ip_config { ipv4 { address = local.ip.ip gateway = local.ip.gw } }');
  });

  test('keeps the options that no caller of a module sets yet', async () => {
    const { root, module } = await convertCalled(variable('up', '""') + vm('startup = var.up'), 'up = "down=30"');
    expect(root).toContain('up = { down = "30" }');
    expect(module).toContain('for_each = length(var.up) > 0 ? [1] : [] content { order = try(var.up.order, null)');
  });

  test('says that a disk is backed up, where its 0 never reached Proxmox', async () => {
    const { root, module } = await convertCalled(
      variable('copy', '0') + vm(disk('"8G"', 'replicate = var.copy')),
      'copy = 0',
    );
    expect([root, module]).toEqual([expect.stringContaining('copy = true'), expect.stringContaining('= var.copy }')]);
  });
});

test("a module's defaults still work, though its only caller sets every input", async () => {
  const { module } = await convertCalled(
    variable('id', '0') +
      variable('key', 'null') +
      vm('vmid = var.id\nsshkeys = var.key == null ? null : file(var.key)'),
    'id = 200\nkey = "key.pub"',
  );
  expect(module).toContain('vm_id = var.id == 0 ? null : var.id');
  expect(module).toContain('dynamic "user_account" { for_each = var.key != null ? [1] : []');
});

describe('a template', () => {
  test('is found for a block that has no instance yet', async () => {
    expect((await convert(vm('count = 0\nclone = "ubuntu"'))).hcl).toContain('clone { vm_id = 9000 # ubuntu }');
  });

  test('that is an input is looked up in one map, and a reference reads the input', async () => {
    const output = 'output "o" {\n  value = proxmox_vm_qemu.a.clone\n}\n';
    const { hcl } = await convert(vm('clone = var.x') + vm('clone = var.y', 'b') + output);
    expect(hcl.match(/ubuntu = 9000|var\.template_ids\[var\.[xy]\]/g)).toHaveLength(3);
    expect(hcl).toContain('value = var.x }');
  });

  test('that nothing names stops the move', async () => {
    const { blockers } = await convert(vm('clone = var.x'), { template: [] });
    expect(blockers.map(({ help }) => help)).toEqual([expect.stringContaining('--template NAME=ID')]);
  });
});

test.each([
  ['proxmox_vm_qemu.a[0].startup', '"order=${proxmox_virtual_environment_vm.a[0].startup[0].order}"'],
  ['try(proxmox_vm_qemu.a[0].ssh_host, "none")', 'try(concat([for ip in flatten(proxmox_virtual_environment_vm.a[0].'],
])('the reference %s keeps its value', async (reference, expected) => {
  const { hcl } = await convert(`${vm('count = 1\nstartup = "order=2"')}output "o" {\n  value = ${reference}\n}\n`);
  expect(hcl).toContain(`value = ${expected}`);
});

test.each([
  ['\n# Cloud-init\nos_type = "cloud-init"\nciuser = "u"', '# Cloud-init user_account { username'],
  ['\n# Processors\ncores = 2', '# Processors cpu { cores = 2'],
  ['\nbootdisk = "scsi0" # the first\nbios = "ovmf"', '# Not in bpg: bootdisk = "scsi0" # the first'],
  ['\n# Boot from it\nbootdisk = "scsi0"\n\nbios = "ovmf"', '# Boot from it # Not in bpg: bootdisk = "scsi0"'],
])('a comment stays with its line: %j', async (body, expected) => {
  expect((await convert(vm(body))).hcl).toContain(expected);
});

test("HCL that pins no release is read with 3.x's defaults only if it has 3.x's blocks", async () => {
  const tree = 'disks {\nscsi {\nscsi0 {\ndisk {\nstorage = "s"\nsize = 8\n}\n}\n}\n}';
  expect((await convertCalled(vm(tree), '')).module).toContain('replicate = false');
  expect((await convertCalled(vm(disk('"8G"')), '')).module).not.toContain('replicate');
});

test('a token whose halves may be empty is then left out', async () => {
  const provider = 'provider "proxmox" {\n  pm_api_token_id = var.id\n  pm_api_token_secret = var.x\n}\n';
  const { hcl } = await convert(variable('id', '""') + provider + vm(''));
  expect(hcl).toContain('api_token = var.id == "" ? null : "${var.id}=${var.x}"');
});

test.each([
  ['"local:vztmpl/debian-12.tar.zst"', 'type = "debian"'],
  ['var.x', 'type = local.os_type'],
])('a container from %s gets an OS type', async (template, expected) => {
  const { hcl } = await convert(`resource "proxmox_lxc" "a" {\n  target_node = "n"\n  ostemplate = ${template}\n}\n`);
  expect(hcl).toContain(expected);
});

test('the comments of a provider block keep their lines, and no secret is copied into one', async () => {
  const body = '# Id\npm_api_token_id = var.x\n# Secret\npm_api_token_secret = var.y\n\npm_http_headers = "a,b" # ours';
  const { hcl } = await convert(`provider "proxmox" {\n${body}\n}\n${vm('')}`);
  expect(hcl).toContain('# Id # Secret api_token = "${var.x}=${var.y}" # Not in bpg: pm_http_headers # ours');
});

test('a bind mount with a size is warned of, and a volume is not', async () => {
  const noted = async (storage: string) => {
    const mount = `mountpoint {\nslot = 0\nkey = "0"\nstorage = "${storage}"\nmp = "/m"\nsize = "4T"\n}`;
    return (await convert(`resource "proxmox_lxc" "a" {\n  target_node = "n"\n${mount}\n}\n`)).noted;
  };
  expect(await noted('/srv')).toContain('size on a bind mount');
  expect(await noted('tank')).not.toContain('size on a bind mount');
});

test('what an upgrade within Telmate wrote to end its diffs does not go on to bpg', async () => {
  const dir = estateCopy('telmate-count-two-buses');
  const upgraded = await migrateFolder(dir);
  const workaround = /without this block|as memory/;
  expect(Object.values(upgraded.files).join()).toMatch(workaround);
  upgraded.write();
  const moved = await migrateFolder(dir, { to: 'bpg' });
  expect(moved.blocked).toEqual([]);
  expect(Object.values(moved.files).join()).not.toMatch(workaround);
});

test('a default inside an expression is converted along with the input that it stands in for', async () => {
  const guests = 'locals {\n  vms = { a = {}, b = { ip = "ip=10.0.0.2/24", copy = 0 } }\n}\n';
  const body = `for_each = local.vms\nipconfig0 = try(each.value.ip, "ip=10.0.0.1/24")\n${disk('"8G"', 'replicate = try(each.value.copy, 0)')}`;
  const { hcl } = await convert(guests + vm(body));
  expect(hcl).toContain('b = { ip = { ip = "10.0.0.2/24" }, copy = true }');
  expect(hcl).toContain('address = try(each.value.ip, { ip = "10.0.0.1/24" }).ip');
  expect(hcl).toContain('replicate = try(each.value.copy, true)');
});
