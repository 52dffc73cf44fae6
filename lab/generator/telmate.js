// Says a guest in the words of one Telmate release.
import { slotOf } from './guest.js';
import { defined, ifAny } from './hcl.js';

const bit = (flag) => (flag === undefined ? undefined : Number(flag));
const options = (object) =>
  defined(object)
    .map((pair) => pair.join('='))
    .join(',');
const keysOf = ({ login, style }) => login?.keys && login.keys.join('\n') + (style.newline ? '\n' : '');

function legacyDisk(disk, position, { style }, { since }) {
  return {
    slot: style.slots ? position : undefined,
    type: disk.bus,
    storage: disk.storage,
    size: `${disk.size}G`,
    format: disk.format,
    cache: disk.cache,
    discard: disk.discard ? 'on' : undefined,
    ssd: bit(disk.ssd),
    iothread: bit(disk.iothread),
    backup: since('2.9.14') ? disk.backup : bit(disk.backup),
    replicate: bit(disk.replicate),
    aio: disk.aio,
    mbps_rd: disk.readLimit,
  };
}

/** Each drive of a 3.x guest, as `[slot, type, settings]`. */
function drivesOf({ disks, cdrom, cloudinit }, { since }) {
  const settings = ({
    storage,
    size,
    format,
    cache,
    discard,
    ssd,
    iothread,
    backup,
    replicate,
    aio,
    readLimit,
    serial,
  }) => ({
    storage,
    size: since('3.0.1-rc4') ? `${size}G` : size,
    format,
    cache,
    discard,
    emulatessd: ssd,
    iothread,
    backup,
    replicate,
    asyncio: aio,
    mbps_r_concurrent: readLimit,
    serial,
  });
  return [
    cloudinit && since('3.0.1-rc4') && [cloudinit.slot, 'cloudinit', { storage: cloudinit.storage }],
    cdrom && since('3.0.1-rc4') && [cdrom.slot, 'cdrom', { iso: cdrom.iso }],
    ...disks.map((disk) => [slotOf(disk), 'disk', settings(disk)]),
  ].filter(Boolean);
}

function storageOf(guest, release) {
  const older = release.since('3.0.1-rc4')
    ? {}
    : { iso: guest.template ? undefined : guest.cdrom?.iso, cloudinit_cdrom_storage: guest.cloudinit?.storage };
  if (release.legacy) return { ...older, disk: guest.disks.map((disk, n) => legacyDisk(disk, n, guest, release)) };
  const drives = drivesOf(guest, release);
  if (guest.style.diskList && release.since('3.0.1-rc4'))
    return { disk: drives.map(([slot, type, settings]) => ({ slot, type, ...settings })) };
  const disks = {};
  for (const [slot, type, settings] of drives) (disks[slot.replace(/\d+/, '')] ??= {})[slot] = { [type]: settings };
  return { ...older, disks: ifAny(disks) };
}

function processorOf({ cores, sockets, cpu, numa, cpuUnits, style }, { since }) {
  if (since('3.0.2-rc04') && style.modern) return { cpu: ifAny({ cores, sockets, type: cpu, numa, units: cpuUnits }) };
  return {
    cores,
    sockets,
    numa,
    [since('3.0.1-rc8') || (since('3.0.1-rc6') && style.modern) ? 'cpu_type' : 'cpu']: cpu,
  };
}

function startupOf({ onboot, startup, style }, { since }) {
  if (!since('3.0.2-rc07') || !style.modern) return { onboot, startup: startup && options(startup) };
  return {
    start_at_node_boot: onboot,
    startup_shutdown: startup && { order: startup.order, startup_delay: startup.up, shutdown_timeout: startup.down },
  };
}

function cloudInitOf(guest, { since }) {
  const { login } = guest;
  if (!login) return {};
  return {
    os_type: 'cloud-init',
    ciuser: login.user,
    cipassword: login.password,
    ciupgrade: since('3.0.1-rc4') ? login.upgrade : undefined,
    cicustom: login.snippet && `user=${login.snippet}`,
    nameserver: login.dns?.join(' '),
    searchdomain: login.domain,
    ...Object.fromEntries(
      login.addresses.map(({ ip, gateway, ip6 }, n) => [`ipconfig${n}`, options({ ip, gw: gateway, ip6 })]),
    ),
    sshkeys: keysOf(guest),
  };
}

function vm(guest, release) {
  const { since, legacy } = release;
  const { style, efi, tpm, usb } = guest;
  const from = (version, body) => (since(version) ? body : {});
  return {
    name: guest.name,
    vmid: guest.vmid,
    target_node: guest.node,
    [since('3.0.2-rc04') && style.modern ? 'description' : 'desc']: guest.description,
    clone: guest.template?.name,
    full_clone: guest.full,
    pool: guest.pool,
    tags: guest.tags?.join(style.separator),
    ...(legacy ? { oncreate: guest.running } : { vm_state: { true: 'running', false: 'stopped' }[guest.running] }),
    ...startupOf(guest, release),
    ...from('3.0.1-rc4', { protection: guest.protection }),
    automatic_reboot: guest.autoReboot,
    agent: bit(guest.agent),
    qemu_os: guest.os,
    bios: guest.bios,
    ...from('2.9.14', { machine: guest.machine }),
    ...processorOf(guest, release),
    memory: guest.memory,
    balloon: guest.balloon,
    hotplug: guest.hotplug,
    tablet: guest.tablet,
    scsihw: guest.scsihw,
    boot: guest.boot && `order=${guest.boot.join(';')}`,
    bootdisk: style.bootdisk && !guest.boot && guest.disks[0] ? slotOf(guest.disks[0]) : undefined,
    ...cloudInitOf(guest, release),
    // The providers sleep for this long, and the simulator needs no wait.
    ...(!style.waits && { clone_wait: 0, additional_wait: 0 }),
    ...storageOf(guest, release),
    ...from('3.0.1-rc1', {
      efidisk: efi && {
        storage: efi.storage,
        efitype: efi.type,
        ...from('3.0.1-rc8', { pre_enrolled_keys: efi.keys }),
      },
    }),
    ...from('3.0.1-rc8', { tpm_state: tpm && { storage: tpm.storage } }),
    ...from('3.0.2-rc04', { rng: guest.rng && { source: '/dev/urandom' } }),
    network: guest.nics.map(({ model, bridge, vlan, firewall, mac, mtu, queues, rate, down }, id) => ({
      ...from('3.0.1-rc6', { id }),
      model,
      bridge,
      tag: vlan,
      firewall,
      macaddr: mac,
      mtu: model === 'virtio' ? mtu : undefined,
      queues,
      rate,
      link_down: down,
    })),
    vga: guest.vga,
    serial: guest.serial && { id: 0, type: 'socket' },
    usb:
      usb &&
      (since('3.0.1-rc6')
        ? { id: 0, [usb.host.includes(':') ? 'device_id' : 'port_id']: usb.host, usb3: usb.usb3 }
        : usb),
  };
}

function container(guest) {
  const {
    login,
    disks: [root],
  } = guest;
  return {
    hostname: guest.name,
    vmid: guest.vmid,
    target_node: guest.node,
    description: guest.description,
    ostemplate: 'local:vztmpl/debian-12-standard_12.7-1_amd64.tar.zst',
    ostype: guest.os,
    unprivileged: guest.unprivileged,
    pool: guest.pool,
    tags: guest.tags?.join(guest.style.separator),
    start: guest.running,
    onboot: guest.onboot,
    startup: guest.startup && options(guest.startup),
    protection: guest.protection,
    cores: guest.cores,
    cpuunits: guest.cpuUnits,
    memory: guest.memory,
    swap: guest.swap,
    password: login.password,
    ssh_public_keys: keysOf(guest),
    nameserver: login.dns?.join(' '),
    searchdomain: login.domain,
    features: guest.features,
    rootfs: { storage: root.storage, size: `${root.size}G` },
    mountpoint: guest.mounts.map(({ path, storage, size, backup, acl }) => ({
      key: path.at(-1),
      slot: Number(path.at(-1)),
      mp: path,
      storage,
      size: `${size}G`,
      backup,
      acl,
    })),
    network: guest.nics.map(({ bridge, vlan, firewall, mac, mtu, rate }, n) => {
      const { ip, gateway, ip6 } = login.addresses[n] ?? {};
      return { name: `eth${n}`, bridge, ip, gw: gateway, ip6, tag: vlan, firewall, hwaddr: mac, mtu, rate };
    }),
  };
}

export const telmate = (guest, release) =>
  guest.kind === 'vm'
    ? { type: 'proxmox_vm_qemu', body: vm(guest, release) }
    : { type: 'proxmox_lxc', body: container(guest) };
