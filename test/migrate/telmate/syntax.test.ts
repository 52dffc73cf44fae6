import { describe, expect, test } from 'vitest';
import { migrateModule } from '../../support/migrations.ts';

const squeezed = (text: string) => text.replace(/\s+/g, ' ');

async function converted(body: string, { before = '', version = '2.9.14', to = 'telmate' } = {}) {
  const { hcl, blocked } = await migrateModule(
    `${before}\nresource "proxmox_vm_qemu" "a" {\n${body.replaceAll('; ', '\n')}\n}\n`,
    { to },
    version,
  );
  expect(blocked).toEqual([]);
  return squeezed(hcl);
}
const disk = (more = '', type = '"scsi"') => `disk {; type = ${type}; storage = "s"; size = "8G"; ${more}; }`;
const dynamicDisk = (forEach: string, type: string) =>
  `dynamic "disk" {; for_each = ${forEach}; content {; type = ${type}; storage = "s"; size = disk.value.size; }; }`;
const variable = (name: string, settings: string) => `variable "${name}" {\n  ${settings}\n}\n`;

describe('disks', () => {
  test('a block goes on its bus at its position in the whole list, whatever its slot says', async () => {
    const hcl = await converted(`${disk('slot = 5', '"virtio"')}; ${disk()}`);
    expect(hcl).toMatch(/disks \{ scsi \{ scsi1 \{ disk .* virtio \{ virtio0 \{ disk /);
    expect(hcl).not.toContain('slot');
  });

  test.each([
    ['ssd = 1', 'emulatessd = true'],
    ['iothread = "0"', 'iothread = false'],
    ['ssd = var.x ? 0 : 1', 'emulatessd = !var.x'],
    ['ssd = var.x', 'emulatessd = tonumber(var.x) == 1'],
    ['discard = "ignore"', 'discard = false'],
    ['cache = var.x', 'cache = var.x == "none" ? null : var.x'],
    ['backup = false', 'backup = false'],
    ['backup = 0', 'backup = true # the 0 that stood here never reached Proxmox'],
    ['mbps_rd_max = 5', 'mbps_r_burst = 5'],
  ])('%s becomes %s', async (before, after) => {
    expect(await converted(disk(before), { before: variable('x', '') })).toContain(after);
  });

  test('a flag that comes as a string is converted before it is compared', async () => {
    expect(await converted(disk('ssd = var.x'), { before: variable('x', 'default = "1"') })).toContain(
      'tonumber(var.x) == 1',
    );
    expect(await converted(disk('ssd = var.x'), { before: variable('x', 'default = 1') })).toContain(
      'emulatessd = var.x == 1',
    );
  });

  test.each([
    ['list(any)', '"scsi${disk.key + 1}"'],
    ['map(any)', '"scsi${index(keys(var.d), disk.key) + 1}"'],
    ['any', '"scsi${index([for key, _ in var.d : key], disk.key) + 1}"'],
  ])('a dynamic block over a %s counts on from the blocks before it', async (type, slot) => {
    expect(
      await converted(`${disk()}; ${dynamicDisk('var.d', '"scsi"')}`, { before: variable('d', `type = ${type}`) }),
    ).toContain(`slot = ${slot}`);
  });

  test("list entries are put in the provider's order", async () => {
    const hcl = await converted(`${disk('', 'var.bus')}; ${disk()}`, { before: variable('bus', 'default = "virtio"') });
    expect(hcl).toMatch(/slot = "scsi1".*slot = "\$\{var.bus\}0"/);
  });

  test('blocks whose entries interleave become one sorted block', async () => {
    const before = variable('d', 'default = [{ bus = "scsi", size = "1G" }, { bus = "virtio", size = "2G" }]');
    const hcl = await converted(`# System; ${disk('ssd = 0', '"virtio"')}; ${dynamicDisk('var.d', 'disk.value.bus')}`, {
      before,
    });
    expect(hcl.match(/"disk"|disk \{/g)).toHaveLength(1);
    expect(hcl).toContain('# System');
    expect(hcl).toContain('emulatessd = try(disk.value.emulatessd, null)');
  });

  test('an image that may be absent gives a drive that may be', async () => {
    expect(await converted('iso = var.iso', { before: variable('iso', 'default = null') })).toContain(
      'dynamic "ide2" { for_each = compact([var.iso]) content { cdrom { iso = ide2.value } } }',
    );
  });

  test.each([
    ['2.9.14', 'ide2'],
    ['3.0.1-rc1', 'ide3'],
  ])('cloudinit_cdrom_storage of %s is on %s', async (version, slot) => {
    expect(await converted('cloudinit_cdrom_storage = "s"', { version })).toContain(
      `${slot} { cloudinit { storage = "s" } }`,
    );
  });

  test('the flat disk and NIC become blocks where they had an effect', async () => {
    const flat = 'disk_gb = 4; storage = "s"; nic = "virtio"; bridge = "vmbr0"; vlan = -1';
    const old = await converted(flat, { version: '2.9.11' });
    expect(old).toContain('virtio0 { disk { size = "4G" storage = "s"');
    expect(old).toContain('network { id = 0 model = "virtio" bridge = "vmbr0" }');
    expect(await converted(flat)).not.toMatch(/disk|network/);
  });

  test('a block that names a CD is refused without facts', async () => {
    const { blocked } = await migrateModule(
      `resource "proxmox_vm_qemu" "a" {\n${disk('media = "cdrom"').replaceAll('; ', '\n')}\n}\n`,
    );
    expect(blocked).toEqual([expect.stringContaining('CD drive')]);
  });
});

test.each([
  ['cpu = "host,flags=+aes;-pcid"', 'cpu { type = "host" flags { aes = "on" pcid = "off" } }'],
  ['vcpus = 2', 'cpu { vcores = 2 }'],
  ['startup = "order=${var.x},down=9"', 'startup_shutdown { order = var.x shutdown_timeout = 9 }'],
  ['startup = var.x ? "up=3" : null', 'startup_shutdown { startup_delay = var.x ? 3 : -1 }'],
  ['startup = var.x', 'order = try(regex("order=(\\\\d+)", var.x)[0], -1)'],
  ['oncreate = false', 'vm_state = "stopped"'],
  ['ipconfig0 = var.x ? "gw=${var.y},ip=1/2" : "ip=dhcp"', 'ipconfig0 = var.x ? "ip=1/2,gw=${var.y}" : "ip=dhcp"'],
  ['tags = "a b, c"', 'tags = "a;b;c"'],
  ['vmid = var.zero', 'vmid = var.zero == 0 ? null : var.zero'],
  ['usb {; host = "spice"; }; usb {; host = "1-2"; }', 'usb { id = 0 } usb { id = 1 port_id = "1-2" }'],
  ['network {; model = "virtio"; tag = var.x; macaddr = ""; }', 'id = 0 model = "virtio" tag = max(var.x, 0) }'],
])('%s becomes %s', async (before, after) => {
  expect(
    await converted(before, { before: variable('x', '') + variable('y', '') + variable('zero', 'default = 0') }),
  ).toContain(after);
});

test('each target gets its own spellings', async () => {
  const body = 'cpu = "host"; desc = "d"; onboot = true; cicustom = "user=a:b,network=a:c"';
  expect(await converted(body, { to: 'telmate@3.0.1-rc6' })).toContain(
    'cpu_type = "host" desc = "d" onboot = true cicustom = "network=a:c,user=a:b"',
  );
  expect(await converted(body, { to: 'telmate@3.0.2-rc09' })).toContain(
    'description = "d" start_at_node_boot = true power_state = "running" cicustom = "user=',
  );
});

test('an argument that the target lacks is refused, and a clone gets a list of what only its template tells', async () => {
  const { blocked, noted } = await migrateModule(
    'resource "proxmox_vm_qemu" "a" {\n  clone = "t"\n  colour = "red"\n}\n',
  );
  expect(blocked).toEqual([expect.stringContaining('does not accept colour')]);
  expect(noted).toMatch(/the cloud-init drive and its slot.*scsihw/);
});
