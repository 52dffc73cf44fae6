// Draws a guest in no provider's words. What is undefined is left out of the HCL, and what a release cannot say is dropped there.
import { readFileSync } from 'node:fs';
import { bytes, parseProps } from '../simulator/world.js';

export const STORAGES = ['local-lvm', 'local-zfs', 'ceph', 'nfs'];
export const ISOS = ['local:iso/debian-12.iso', 'local:iso/ubuntu-24.04.iso'];
export const TAGS = ['web', 'prod', 'k3s', 'db', 'terraform', 'dmz', 'Linux'];
export const KEYS = ['ana', 'ben', 'ops'].map(
  (user, n) =>
    `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample${n} ${user}@example.org`,
);
export const MEMORY = [1024, 2048, 4096, 8192];
export const slotOf = ({ bus, index }) => `${bus}${index}`;

const TEMPLATES = Object.entries(
  JSON.parse(readFileSync(new URL('../simulator/cluster.json', import.meta.url), 'utf8')).guests,
).map(([id, { config }]) => {
  const slot = (pattern) =>
    Object.keys(config).find((key) => /^(ide|scsi|virtio)\d/.test(key) && pattern.test(config[key]));
  const { file, size } = parseProps(config[slot(/base-/)], 'file');
  const disk = {
    bus: slot(/base-/).slice(0, -1),
    index: 0,
    storage: file.split(':')[0],
    size: Math.ceil(bytes(size) / 2 ** 30),
  };
  return { ...config, id: Number(id), disk, cloudinit: slot(/cloudinit/), cdrom: slot(/^none/) };
});

function diskOptions(r, { bus, storage }) {
  return {
    format: r.maybe(storage === 'nfs' ? 0.7 : 0.3, storage === 'nfs' ? 'qcow2' : 'raw'),
    discard: r.maybe(0.35, true),
    ssd: bus === 'virtio' ? undefined : r.maybe(0.3, true, true, false),
    iothread: bus === 'sata' ? undefined : r.maybe(0.3, true, true, false),
    cache: r.maybe(0.2, 'writeback', 'none', 'writethrough'),
    backup: r.maybe(0.25, true, false),
    replicate: r.maybe(0.2, true, false),
    aio: r.maybe(0.08, 'native', 'threads', 'io_uring'),
    readLimit: r.maybe(0.07, 100, 250),
    serial: r.maybe(0.05, 'DATA01'),
  };
}

/** A data disk in a slot that `guest` has free. */
export function drawDisk(r, guest, release) {
  const bus = r.pick(guest.disks[0]?.bus ?? 'scsi', guest.disks[0]?.bus ?? 'scsi', 'scsi', 'virtio', 'sata');
  let index = release.legacy ? guest.disks.length : r.pick(0, 0, 0, 2);
  while (guest.disks.some((disk) => slotOf(disk) === `${bus}${index}`)) index++;
  const disk = { bus, index, size: r.pick(8, 16, 50, 100, 1024), storage: r.pick(...STORAGES) };
  return { ...disk, ...diskOptions(r, disk) };
}

export const drawMac = (r) => `BC:24:11:${[0, 0, 0].map(() => r.int(16, 255).toString(16)).join(':')}`.toUpperCase();

export function drawNic(r) {
  return {
    model: r.pick('virtio', 'virtio', 'virtio', 'e1000'),
    bridge: r.pick('vmbr0', 'vmbr0', 'vmbr1'),
    vlan: r.maybe(0.3, 10, 20, 30),
    firewall: r.maybe(0.3, true, false),
    mac: r.maybe(0.25, drawMac(r), drawMac(r), drawMac(r).toLowerCase()),
    mtu: r.maybe(0.07, 1400, 9000),
    queues: r.maybe(0.1, 2, 4),
    rate: r.maybe(0.05, 50, 125),
    down: r.maybe(0.08, false, false, true),
  };
}

export function drawAddress(r, nic = 0) {
  if (r.chance(0.25)) return { ip: 'dhcp' };
  const net = nic ? '198.51.100' : '192.0.2';
  return {
    ip: `${net}.${r.int(10, 99)}/24`,
    gateway: nic ? undefined : `${net}.1`,
    ip6: r.maybe(0.1, 'dhcp', `2001:db8::${r.int(10, 99)}/64`),
  };
}

export const drawMount = (r, n) => ({
  path: `/srv/data${n}`,
  storage: r.pick('local-lvm', 'local-zfs'),
  size: r.pick(4, 10, 50),
  backup: r.maybe(0.4, true, false),
  acl: r.maybe(0.1, true),
});

function drawCommon(r, name, release) {
  const accepted = (tag) => (release.version === '3.0.1-rc4' ? tag.toLowerCase() : tag);
  return {
    name,
    node: 'pve1',
    running: r.maybe(0.45, true, false),
    cores: r.maybe(0.9, 1, 2, 4),
    memory: r.maybe(0.95, ...MEMORY),
    onboot: r.maybe(0.5, true, true, false),
    startup: r.maybe(0.12, { order: 2 }, { order: 1, up: 30, down: 60 }),
    tags: r.maybe(0.4, r.some(r.int(1, 3), TAGS).map(accepted)),
    description: r.maybe(0.45, `The ${name} server`, 'Managed by Terraform\nOwner: ops\n'),
    pool: r.maybe(0.12, 'prod'),
    protection: r.maybe(0.06, true, false),
    cpuUnits: r.maybe(0.07, 512, 2048),
    nics: Array.from({ length: r.pick(1, 1, 1, 2) }, () => drawNic(r)),
    // Ways to spell the same thing.
    style: {
      diskList: r.chance(0.35),
      modern: r.chance(0.65),
      separator: r.pick(';', ';', ','),
      newline: r.chance(0.5),
      slots: r.chance(0.2),
      bootdisk: r.chance(0.3),
    },
  };
}

function drawLogin(r, nics) {
  return {
    user: r.maybe(0.7, 'ubuntu', 'ops'),
    password: r.maybe(0.25, 'example-password'),
    keys: r.maybe(0.7, KEYS.slice(0, r.int(1, 2))),
    addresses: nics.slice(0, r.int(1, 2)).map((_, n) => drawAddress(r, n)),
    dns: r.maybe(0.35, ['192.0.2.53'], ['192.0.2.53', '192.0.2.54']),
    domain: r.maybe(0.2, 'lab.example.org'),
  };
}

export function drawContainer(r, name, release) {
  const guest = drawCommon(r, name, release);
  return {
    ...guest,
    kind: 'container',
    running: r.pick(true, true, true, false, undefined),
    unprivileged: r.maybe(0.9, true, true, true, false),
    swap: r.maybe(0.5, 0, 512, 1024),
    os: r.maybe(0.4, 'debian'),
    features: r.maybe(0.45, { nesting: true }, { nesting: true, fuse: true }, { keyctl: true }),
    disks: [{ storage: r.pick('local-lvm', 'local-zfs', 'ceph'), size: r.pick(4, 8, 16) }],
    mounts: Array.from({ length: r.pick(0, 0, 1, 2) }, (_, n) => drawMount(r, n)),
    login: drawLogin(r, guest.nics),
  };
}

/** 3.0.1-rc8 loses track of a VM that has an id and is no clone. */
export const takesId = (guest, release) =>
  release.version !== '3.0.1-rc8' || guest.kind !== 'vm' || Boolean(guest.template);

export function drawVm(r, name, release) {
  const template = r.maybe(0.75, ...TEMPLATES, ...TEMPLATES.filter((t) => t.cloudinit));
  const full = template && r.maybe(0.5, true, true, false);
  const first = template ? { ...template.disk } : { bus: r.pick('scsi', 'scsi', 'virtio', 'sata'), index: 0, size: 8 };
  if (!template || (full !== false && r.chance(0.3))) first.storage = r.pick(...STORAGES);
  first.size = r.pick(...[10, 20, 32, 64, 80].filter((size) => size >= first.size));
  const uefi = template ? template.bios === 'ovmf' : r.chance(0.35);
  const guest = {
    ...drawCommon(r, name, release),
    kind: 'vm',
    template,
    full,
    node: template ? 'pve1' : r.pick('pve1', 'pve2'),
    agent: r.maybe(0.75, true, true, true, false),
    sockets: r.maybe(0.6, 1, 1, 2),
    cpu: r.maybe(0.6, 'host', 'host', 'kvm64', 'x86-64-v2-AES'),
    numa: r.maybe(0.15, true, false),
    balloon: r.maybe(0.2, 0, 512, 1024),
    bios: uefi ? 'ovmf' : r.maybe(0.15, 'seabios'),
    machine: r.maybe(uefi ? 0.6 : 0.08, template?.machine ?? 'q35'),
    efi: uefi
      ? r.maybe(0.8, {
          storage: template ? 'local-zfs' : first.storage,
          type: r.maybe(0.8, '4m'),
          keys: r.maybe(0.5, true),
        })
      : undefined,
    tpm: uefi ? r.maybe(0.6, { storage: template ? 'local-zfs' : first.storage }) : undefined,
    scsihw: r.maybe(0.75, template?.scsihw ?? 'virtio-scsi-pci', 'virtio-scsi-single'),
    os: r.maybe(0.5, template?.ostype ?? 'l26'),
    hotplug: r.maybe(0.15, 'network,disk,usb', 'disk,network', 'network,disk,cpu,memory', '0'),
    tablet: r.maybe(0.12, true, false),
    vga: r.maybe(0.2, { type: 'serial0' }, { type: 'std' }, { type: 'qxl', memory: 32 }),
    serial: r.maybe(0.25, true),
    usb: r.maybe(0.05, { host: '046d:c52b' }, { host: '1-4', usb3: true }),
    rng: r.maybe(0.05, true),
    autoReboot: r.maybe(0.15, true, false),
    migrate: r.maybe(0.4, true),
    disks: [{ ...first, ...diskOptions(r, first) }],
    cdrom: template ? template.cdrom && r.maybe(0.4, { slot: template.cdrom }) : { slot: 'ide2', iso: r.pick(...ISOS) },
  };
  if (guest.hotplug?.includes('memory')) guest.numa = true;
  // What a release refuses to create: an EFI disk not of the template's type, and an empty CD drive.
  if (guest.efi && template && release.family === 'bpg') guest.efi.type = '4m';
  if (template && release.version === '0.46.6') guest.cdrom = undefined;
  if (guest.vga?.type === 'serial0') guest.serial = true;
  for (let n = r.pick(0, 0, 1, 1, 2); n > 0; n--) guest.disks.push(drawDisk(r, guest, release));
  guest.boot = r.maybe(0.45, [slotOf(first)], [slotOf(first), 'net0']);
  if (template ? template.cloudinit && r.chance(0.92) : !release.legacy && r.chance(0.25)) {
    guest.login = {
      ...drawLogin(r, guest.nics),
      snippet: r.maybe(0.1, 'local:snippets/user.yml'),
      upgrade: r.maybe(0.1, true, false),
    };
    // 2.x cannot declare a drive that the template has already.
    guest.cloudinit = r.maybe(release.legacy ? 0 : 0.88, {
      slot: template?.cloudinit ?? r.pick('ide0', 'ide3'),
      storage: first.storage,
    });
    // The disk list of 3.0.1-rc4 has no ide3.
    if (guest.cloudinit?.slot === 'ide3' && guest.style.diskList && release.version === '3.0.1-rc4')
      guest.cloudinit.slot = 'ide0';
  }
  return guest;
}
