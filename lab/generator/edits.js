// What people change in a configuration. Each edit alters `guest` in place, and may find nothing to alter.
import {
  ISOS,
  KEYS,
  MEMORY,
  STORAGES,
  TAGS,
  drawAddress,
  drawDisk,
  drawMac,
  drawMount,
  drawNic,
  slotOf,
} from './guest.js';
import { defined } from './hcl.js';

// Without these the HCL would not be valid, or would not be the same kind of guest.
const REQUIRED =
  /^(kind|name|node|style|template|full|migrate|disks|mounts|nics|addresses|bus|index|size|storage|path|model|bridge)$/;

const isVm = (guest) => guest.kind === 'vm';
const volumeOf = (r, guest) => r.pick(...guest.disks, ...(guest.mounts ?? [])) ?? {};
/** The list that holds a guest's extra volumes. */
const extrasOf = (guest) => guest.mounts ?? guest.disks;
const flip = (object, key) => (object[key] = !object[key]);

function removeDisk(r, guest) {
  const list = extrasOf(guest);
  const first = isVm(guest) ? 1 : 0;
  if (list.length > first) list.splice(r.int(first, list.length - 1), 1);
}

function addDisk(r, guest, release) {
  const list = extrasOf(guest);
  const added = isVm(guest)
    ? drawDisk(r, guest, release)
    : drawMount(r, Math.max(-1, ...list.map(({ path }) => Number(path.at(-1)))) + 1);
  list.splice(r.chance(0.75) ? list.length : r.int(Math.min(1, list.length), list.length), 0, added);
}

function changeDiskOption(r, guest) {
  const disk = r.pick(...extrasOf(guest));
  if (!disk) return;
  const key = isVm(guest)
    ? r.pick('discard', 'backup', 'replicate', 'cache', 'readLimit', disk.bus === 'virtio' ? 'iothread' : 'ssd')
    : r.pick('backup', 'acl');
  if (key === 'cache') disk.cache = r.other(disk.cache, 'writeback', 'none');
  else if (key === 'readLimit') disk.readLimit = r.other(disk.readLimit, 100, 400);
  else disk[key] = !(disk[key] ?? key === 'backup');
}

function changeBus(r, guest) {
  if (!isVm(guest)) return;
  const disk = r.pick(...guest.disks);
  const [old, bus] = [slotOf(disk), r.other(disk.bus, 'scsi', 'virtio')];
  if (guest.disks.some((other) => slotOf(other) === `${bus}${disk.index}`)) return;
  Object.assign(disk, { bus, ssd: undefined });
  guest.boot &&= guest.boot.map((device) => (device === old ? slotOf(disk) : device));
}

function changeNic(r, guest) {
  const nic = r.pick(...guest.nics);
  const choices = {
    bridge: ['vmbr0', 'vmbr1'],
    vlan: [10, 40],
    firewall: [!nic.firewall],
    model: ['virtio', 'e1000'],
    mac: [drawMac(r)],
    mtu: [1400, 9000],
    queues: [2, 8],
    rate: [10, 100],
    down: [!nic.down],
  };
  const key = r.pick('bridge', 'vlan', 'firewall', ...Object.keys(choices));
  nic[key] = r.other(nic[key], ...choices[key]);
}

function dropAttribute(r, guest) {
  const owner = r.pick(guest, guest, guest, guest.login ?? guest, r.pick(...guest.disks), r.pick(...guest.nics));
  const keys = defined(owner)
    .map(([key]) => key)
    .filter((key) => !REQUIRED.test(key) && !(isVm(guest) ? key === 'cdrom' && !guest.template : key === 'login'));
  delete owner[r.pick(...keys)];
}

const set =
  (key, ...values) =>
  (r, guest) =>
    (guest[key] = r.other(guest[key], ...values));
const onVm = (edit) => (r, guest) => isVm(guest) && edit(r, guest);
const onLogin =
  (edit) =>
  (r, { login }) =>
    login && edit(r, login);

/** Each edit with how often it is drawn. */
export const EDITS = {
  'grow a disk': [5, (r, guest) => (volumeOf(r, guest).size += r.pick(2, 10, 100))],
  'shrink a disk': [3, (r, guest) => (volumeOf(r, guest).size -= 2)],
  'add a disk': [4, addDisk],
  'remove a disk': [5, removeDisk],
  'reorder disks': [4, (r, guest) => extrasOf(guest).push(...extrasOf(guest).splice(-2).reverse())],
  "change a disk's storage": [
    4,
    (r, guest) => {
      const volume = volumeOf(r, guest);
      Object.assign(volume, { storage: r.other(volume.storage, ...STORAGES), format: undefined });
    },
  ],
  "change a disk's option": [4, changeDiskOption],
  "change a disk's bus": [1, changeBus],
  'change memory': [4, set('memory', ...MEMORY)],
  'change the balloon': [1, set('balloon', 0, 512, 1024)],
  'change swap': [2, set('swap', 0, 256, 2048)],
  'change cores': [3, set('cores', 1, 2, 4, 6)],
  'change the CPU type': [1, set('cpu', 'host', 'kvm64', 'x86-64-v2-AES')],
  'add a NIC': [2, (r, guest) => guest.nics.push(drawNic(r))],
  'remove a NIC': [
    3,
    (r, { nics, login }) => nics.length > 1 && (nics.splice(r.int(0, 1), 1), login?.addresses.splice(nics.length)),
  ],
  'change a NIC': [5, changeNic],
  'change keys': [3, onLogin((r, login) => (login.keys = r.some(r.int(1, 3), KEYS)))],
  'change an address': [3, onLogin((r, login) => (login.addresses[0] = drawAddress(r)))],
  'change the login': [
    2,
    onLogin((r, login) => Object.assign(login, r.pick({ user: 'admin' }, { password: 'another-example' }))),
  ],
  'change DNS': [
    2,
    onLogin((r, login) => Object.assign(login, r.pick({ dns: ['192.0.2.1'] }, { domain: 'example.net' }))),
  ],
  'move the cloud-init drive': [
    1,
    (r, { cloudinit }) =>
      cloudinit &&
      Object.assign(cloudinit, r.pick({ slot: 'ide1' }, { storage: r.other(cloudinit.storage, ...STORAGES) })),
  ],
  'change tags': [3, (r, guest) => (guest.tags = r.some(r.int(1, 3), TAGS))],
  'change the description': [2, set('description', 'Do not edit by hand')],
  rename: [1, (r, guest) => (guest.name += '-new')],
  'change the node': [2, set('node', 'pve1', 'pve2')],
  'change the pool': [1, set('pool', 'prod', undefined)],
  'change the BIOS': [
    2,
    onVm((r, guest) =>
      Object.assign(
        guest,
        guest.bios === 'ovmf'
          ? { bios: 'seabios', efi: undefined }
          : { bios: 'ovmf', efi: r.maybe(0.7, { storage: 'local-lvm', type: '4m' }) },
      ),
    ),
  ],
  'change the EFI disk': [
    3,
    (r, { efi }) =>
      efi &&
      Object.assign(
        efi,
        r.pick(
          { keys: !efi.keys },
          { storage: r.other(efi.storage, ...STORAGES) },
          { type: r.other(efi.type ?? '2m', '2m', '4m') },
        ),
      ),
  ],
  'add or remove the TPM': [
    3,
    (r, guest) => guest.bios === 'ovmf' && (guest.tpm = guest.tpm ? undefined : { storage: 'local-lvm' }),
  ],
  'change the boot order': [
    2,
    onVm((r, guest) => (guest.boot = r.some(r.int(1, 3), [...guest.disks.map(slotOf), 'net0']))),
  ],
  'change the CD': [3, (r, { cdrom }) => cdrom && (cdrom.iso = r.other(cdrom.iso, ...ISOS, undefined))],
  'change the controller': [1, set('scsihw', 'virtio-scsi-pci', 'virtio-scsi-single')],
  'change the display': [1, set('vga', { type: 'virtio' }, { type: 'std', memory: 16 })],
  'change hotplug': [1, set('hotplug', 'network,disk,usb', 'disk', '0')],
  'change features': [2, set('features', { nesting: true, keyctl: true }, { fuse: true })],
  'change start-up': [
    2,
    (r, guest) => (r.chance(0.5) ? flip(guest, 'onboot') : (guest.startup = { order: r.int(3, 9) })),
  ],
  'start or stop': [2, (r, guest) => (guest.running = guest.running === false)],
  'switch a flag': [
    3,
    (r, guest) => flip(guest, r.pick('agent', 'numa', 'protection', 'tablet', 'unprivileged', 'autoReboot')),
  ],
  'add or remove a serial port': [1, (r, guest) => (guest.serial = guest.serial ? undefined : true)],
  respell: [2, (r, { style }) => flip(style, r.pick('diskList', 'modern', 'newline'))],
  'drop an attribute': [10, dropAttribute],
};

export const weightsOf = (table) => Object.fromEntries(Object.entries(table).map(([name, [weight]]) => [name, weight]));
