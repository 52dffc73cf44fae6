// Says a guest in the words of one bpg release. A disk's `file_id` is never used, since it needs SSH to a node.
import { slotOf } from './guest.js';
import { ifAny } from './hcl.js';

const common = (guest) => ({
  node_name: guest.node,
  vm_id: guest.vmid,
  description: guest.description,
  pool_id: guest.pool,
  tags: guest.tags,
  started: guest.running,
  startup: guest.startup && { order: guest.startup.order, up_delay: guest.startup.up, down_delay: guest.startup.down },
});

function initializationOf({ login, style, kind }, { since }) {
  const servers =
    style.modern || (kind === 'vm' && since('0.82.0')) ? { servers: login.dns } : { server: login.dns?.[0] };
  return {
    dns: ifAny({ domain: login.domain, ...servers }),
    ip_config: login.addresses.map(({ ip, gateway, ip6 }) => ({
      ipv4: { address: ip, gateway },
      ipv6: ip6 && { address: ip6 },
    })),
    user_account: login.snippet
      ? undefined
      : ifAny({
          username: kind === 'vm' ? login.user : undefined,
          password: login.password,
          keys: login.keys?.map((key) => (style.newline && !style.modern ? `${key}\n` : key)),
        }),
  };
}

function diskOf(disk, { since }) {
  return {
    interface: slotOf(disk),
    datastore_id: disk.storage,
    size: disk.size,
    // Older releases default to qcow2, which block storage refuses.
    file_format: disk.format ?? (since('0.82.0') || disk.storage === 'nfs' ? undefined : 'raw'),
    cache: disk.cache,
    discard: disk.discard ? 'on' : undefined,
    ssd: disk.ssd,
    iothread: disk.iothread,
    ...(since('0.68.1') && { backup: disk.backup, replicate: disk.replicate, aio: disk.aio, serial: disk.serial }),
    speed: disk.readLimit && { read: disk.readLimit },
  };
}

function vm(guest, release) {
  const { since } = release;
  const { template, login, cloudinit, cdrom, efi, tpm } = guest;
  const from = (version, body) => (since(version) ? body : {});
  return {
    name: guest.name,
    ...common(guest),
    on_boot: guest.onboot,
    migrate: guest.migrate,
    ...from('0.68.1', { protection: guest.protection }),
    ...from('0.82.0', { reboot_after_update: guest.autoReboot, rng: guest.rng && { source: '/dev/urandom' } }),
    ...from('0.111.1', { hotplug: guest.hotplug }),
    bios: guest.bios,
    machine: guest.machine,
    scsi_hardware: guest.scsihw,
    tablet_device: guest.tablet,
    boot_order: guest.boot,
    clone: template && { vm_id: template.id, full: guest.full },
    agent: ifAny({ enabled: guest.agent }),
    operating_system: ifAny({ type: guest.os }),
    cpu: ifAny({
      cores: guest.cores,
      sockets: guest.sockets,
      type: guest.cpu,
      numa: guest.numa,
      units: guest.cpuUnits,
    }),
    memory: ifAny({ dedicated: guest.memory, floating: guest.balloon }),
    efi_disk: efi && {
      datastore_id: efi.storage,
      type: efi.type,
      pre_enrolled_keys: efi.keys,
      file_format: since('0.82.0') ? undefined : 'raw',
    },
    tpm_state: tpm && { datastore_id: tpm.storage, version: 'v2.0' },
    cdrom: cdrom && {
      enabled: since('0.82.0') && guest.style.modern ? undefined : true,
      file_id: cdrom.iso ?? 'none',
      interface: cdrom.slot,
    },
    disk: guest.disks.map((disk) => diskOf(disk, release)),
    network_device: guest.nics.map(({ model, bridge, vlan, firewall, mac, mtu, queues, rate, down }) => ({
      bridge,
      model,
      vlan_id: vlan,
      firewall,
      mac_address: mac,
      mtu: model === 'virtio' ? mtu : undefined,
      queues,
      rate_limit: rate,
      ...from('0.68.1', { disconnected: down }),
    })),
    initialization: login && {
      datastore_id: cloudinit?.storage,
      interface: guest.style.slots || !template ? (cloudinit?.slot ?? (cdrom && 'ide3')) : undefined,
      user_data_file_id: login.snippet,
      ...from('0.111.1', { upgrade: login.upgrade }),
      ...initializationOf(guest, release),
    },
    vga: guest.vga,
    serial_device: guest.serial && {},
    usb: guest.usb,
  };
}

function container(guest, release) {
  const [root] = guest.disks;
  return {
    ...common(guest),
    unprivileged: guest.unprivileged,
    start_on_boot: guest.onboot,
    protection: release.since('0.68.1') ? guest.protection : undefined,
    operating_system: { template_file_id: 'local:vztmpl/debian-12-standard_12.7-1_amd64.tar.zst', type: guest.os },
    cpu: ifAny({ cores: guest.cores, units: guest.cpuUnits }),
    memory: ifAny({ dedicated: guest.memory, swap: guest.swap }),
    features: guest.features,
    disk: { datastore_id: root.storage, size: root.size },
    mount_point: guest.mounts.map(({ path, storage, size, backup, acl }) => ({
      path,
      volume: storage,
      size: `${size}G`,
      backup,
      acl,
    })),
    network_interface: guest.nics.map(({ bridge, vlan, firewall, mac, mtu, rate }, n) => ({
      name: `eth${n}`,
      bridge,
      vlan_id: vlan,
      firewall,
      mac_address: mac,
      mtu,
      rate_limit: rate,
    })),
    initialization: { hostname: guest.name, ...initializationOf(guest, release) },
  };
}

export const bpg = (guest, release) => ({
  type: `proxmox_virtual_environment_${guest.kind}`,
  body: (guest.kind === 'vm' ? vm : container)(guest, release),
});
