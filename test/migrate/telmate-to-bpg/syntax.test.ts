import { expect, test } from 'vitest';
import { assertValidHcl } from '../../../src/hcl/parse.ts';
import { migrateModule } from '../../support/migrations.ts';
import { squeezed } from '../bpg/support.ts';

const VARIABLES = 'variable "x" {}\nvariable "y" {}\n';

async function convert(hcl: string, version = '2.9.14', settings = {}) {
  const result = await migrateModule(VARIABLES + hcl, { to: 'bpg', ...settings }, version);
  await assertValidHcl('main.tf', result.hcl);
  return { ...result, hcl: squeezed(result.hcl) };
}

const vm = (body: string) => `resource "proxmox_vm_qemu" "a" {\n  target_node = "n"\n${body}\n}\n`;
const RC07 = '3.0.2-rc07';
const nic = (id: string, bridge: string) => `network {\nid = ${id}\nmodel = "virtio"\nbridge = "${bridge}"\n}\n`;

test.each([
  ['2.9.14', '', 'migrate = true scsi_hardware = "lsi" on_boot = false cpu { type = "host" }'],
  ['2.9.14', 'cpu = "host,flags=+aes;-pcid"', 'cpu { type = "host" flags = ["+aes", "-pcid"] }'],
  ['2.9.14', 'boot = "order=${var.x};net0"', 'boot_order = split(";", "${var.x};net0")'],
  ['2.9.14', 'tags = "a, b;c"', 'tags = ["a", "b", "c"]'],
  ['2.9.14', 'startup = "order=2,down=${var.x}"', 'startup { order = 2 down_delay = var.x }'],
  ['2.9.14', 'ipconfig1 = "ip=dhcp"', 'ip_config {} ip_config { ipv4 { address = "dhcp" } }'],
  ['2.9.14', 'ipconfig0 = var.x ? "ip=dhcp" : "ip=${var.y}/24,gw=g"', 'gateway = var.x ? null : "g"'],
  ['2.9.14', 'cicustom = "vendor=${var.x}" # ours', 'vendor_data_file_id = var.x # ours'],
  ['2.9.14', 'disk {\ntype = "sata"\nstorage = "s"\nsize = "2560M"\nmbps_rd = 0\n}', 'datastore_id = "s" size = 2 }'],
  ['2.9.14', 'hostpci {\nhost = "1:0"\nrombar = 1\n}', 'hostpci { device = "hostpci0" id = "1:0" rombar = true }'],
  ['2.9.11', 'storage = "s"\ndisk_gb = 9', 'disk { interface = "virtio0" datastore_id = "s" size = 9 }'],
  [RC07, 'vm_state = "stopped"', 'started = false'],
  [RC07, 'agent = 1\nagent_timeout = 30', 'agent { timeout = "30s" enabled = true }'],
  [RC07, 'cpu {\nflags {\naes = "on"\npbpe1gb = "off"\n}\n}', 'flags = ["+aes", "-pdpe1gb"]'],
  [RC07, 'efidisk {\nstorage = "s"\n}', 'efi_disk { datastore_id = "s" type = "4m" }'],
  [RC07, 'usbs {\nusb0 {\nspice {}\n}\n}', 'usb { host = "spice" }'],
  [RC07, 'pcis {\npci2 {\nmapping {\nmapping_id = "m"\n}\n}\n}', 'device = "hostpci2" mapping = "m" rombar = true'],
  [RC07, 'disk {\nslot = "ide0"\ntype = "cdrom"\n}', 'cdrom { interface = "ide0" file_id = "none" }'],
  [RC07, nic('1', 'b') + nic('0', 'a'), 'bridge = "a" } network_device { model = "virtio" bridge = "b"'],
  [
    RC07,
    'dynamic "network" {\nfor_each = { a = 1, b = 0 }\ncontent {\nid = network.value\nmodel = "virtio"\n}\n}',
    'format("%02d", network) => network }',
  ],
  [
    RC07,
    'disks {\ndynamic "scsi" {\nfor_each = var.x\ncontent {\ndynamic "scsi0" {\nfor_each = scsi.value\ncontent {\ndisk {\nsize = 1\nstorage = scsi0.value\n}\n}\n}\n}\n}\n}',
    'flatten([for scsi_key, scsi in var.x : [for scsi0_key, scsi0 in scsi : {',
  ],
])('from %s: %s', async (version, body, expected) => {
  const { hcl, blockers } = await convert(vm(body), version);
  expect(blockers).toEqual([]);
  expect(hcl).toContain(expected);
});

test('a block whose only setting may be empty is there only while it is not', async () => {
  const { hcl } = await convert(`variable "dns" {\n  default = ""\n}\n${vm('nameserver = var.dns')}`);
  expect(hcl).toContain('dynamic "dns" { for_each = var.dns != "" ? [1] : []');
});

test('a provisioner gets the connection that the provider gave it', async () => {
  const { hcl } = await convert(vm('ssh_user = var.x\nprovisioner "remote-exec" {\ninline = [self.ssh_user]\n}'));
  expect(hcl).toMatch(/connection \{ host = try\(.*self\.ipv4_addresses.* user = var\.x \}/);
  expect(hcl).toContain('inline = [var.x]');
});

test('a provisioner that runs on destroy is not given a variable', async () => {
  const provisioner = 'provisioner "local-exec" {\nwhen = destroy\ncommand = self.ssh_user\n}';
  expect((await convert(vm(`ssh_user = var.x\n${provisioner}`))).blocked).toEqual([
    expect.stringContaining('ssh_user'),
  ]);
});

test('ignore_changes follows a disk out of the tree, and loses what is gone', async () => {
  const tree = 'disks {\nscsi {\nscsi4 {\ndisk {\nsize = 1\nstorage = "s"\n}\n}\n}\n}';
  const ignored = 'lifecycle {\nignore_changes = [disks[0].scsi[0].scsi4[0].disk[0].storage, os_type, ipconfig1]\n}';
  expect((await convert(vm(`${tree}\n${ignored}`), RC07)).hcl).toContain(
    'ignore_changes = [disk[0].datastore_id, initialization[0].ip_config[1]]',
  );
});

test('the provider block is translated, and the environment explained', async () => {
  const block =
    'provider "proxmox" {\n  pm_api_url = var.x\n  pm_api_token_id = "a@pve!t"\n  pm_api_token_secret = var.y\n  pm_debug = true\n}\n';
  const { hcl, noted } = await convert(block + vm(''));
  expect(hcl).toContain('provider "proxmox" { endpoint = var.x api_token = "a@pve!t=${var.y}" }');
  expect(noted).toMatch(/no counterpart for pm_debug/);
  expect(noted).toMatch(/PM_API_URL is now PROXMOX_VE_ENDPOINT/);
  expect(noted).toMatch(/did not check the cluster's certificate/);
});

test("a template's id is never made up", async () => {
  expect((await convert(vm('clone = "gone"'))).blockers).toMatchObject([
    { help: expect.stringContaining('--template gone=ID') },
  ]);
  expect((await convert(vm('clone = "gone"'), '2.9.14', { template: ['gone=9100'] })).hcl).toContain(
    'clone { vm_id = 9100 # gone }',
  );
});

test('a cloned container stays a linked clone', async () => {
  const { hcl } = await convert('resource "proxmox_lxc" "c" {\n  target_node = "n"\n  clone = 800\n}\n');
  expect(hcl).toContain('clone { vm_id = 800 full = false }');
  expect(hcl).toContain('start_on_boot = false started = false');
});

test.each([
  ['resource "proxmox_lxc_disk" "d" {}\n', 'mountpoint block'],
  ['resource "proxmox_cloud_init_disk" "d" {}\n', 'user_data_file_id'],
  ['resource "proxmox_storage_iso" "d" {}\n', 'proxmox_download_file'],
  [`${vm('cipassword = var.x')}output "o" {\n  value = proxmox_vm_qemu.a.cipassword\n}\n`, 'asterisks'],
])('it refuses, with a way out: %s', async (hcl, wayOut) => {
  expect((await convert(hcl)).blockers).toMatchObject([{ help: expect.stringContaining(wayOut) }]);
});

test('replace_triggered_by still holds plain references', async () => {
  const triggers = '[proxmox_vm_qemu.a.id, proxmox_vm_qemu.a.memory]';
  const other = `resource "terraform_data" "b" {\n  lifecycle {\n    replace_triggered_by = ${triggers}\n  }\n}\n`;
  expect((await convert(vm('') + other)).hcl).toContain(
    '[proxmox_virtual_environment_vm.a.vm_id, proxmox_virtual_environment_vm.a.memory[0].dedicated]',
  );
});
