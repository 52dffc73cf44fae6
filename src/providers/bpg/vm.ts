import { stringIn } from '../../util/json.ts';
import { setNic } from '../../pve/devices.ts';
import { setSetting } from '../../pve/settings.ts';
import { vmInitialization } from './initialization.ts';
import {
  COMMON_SECTIONS,
  namedBlocks,
  numberedBlocks,
  optionsBlock,
  plain,
  renamed,
  setting,
  settingsBlock,
  switchedBlock,
  type Names,
  type Section,
} from './section.ts';
import { blockIn, blocksIn, scalarIn } from './values.ts';
import { cdrom, disks, efiDisk, tpmState } from './vm-drives.ts';

const sameNames = (...names: string[]): Names => Object.fromEntries(names.map((name) => [name, name]));

const cpuSettings = settingsBlock({
  ...sameNames('affinity', 'cores', 'numa', 'sockets'),
  architecture: 'arch',
  hotplugged: 'vcpus',
  limit: 'cpulimit',
});

const cpu: Section = {
  fields: [...cpuSettings.fields, 'flags', 'type', 'units'],
  read(guest, value, resource) {
    cpuSettings.read(guest, value, resource);
    const block = blockIn(value) ?? {};
    setSetting(guest, 'cpu', { cputype: stringIn(block.type) || 'qemu64', flags: scalarIn(block.flags) });
    setSetting(guest, 'cpuunits', scalarIn(block.units) || undefined);
  },
};

const memory: Section = {
  fields: ['dedicated', 'floating', 'hugepages', 'keep_hugepages', 'shared'],
  read(guest, value) {
    const block = blockIn(value) ?? {};
    setSetting(guest, 'memory', scalarIn(block.dedicated));
    setSetting(guest, 'balloon', scalarIn(block.floating) ?? 0);
    if (block.hugepages) setSetting(guest, 'hugepages', scalarIn(block.hugepages));
    if (block.keep_hugepages) setSetting(guest, 'keephugepages', true);
    if (block.shared) setSetting(guest, 'ivshmem', { size: scalarIn(block.shared) });
  },
};

const NIC_OPTIONS: Names = {
  ...sameNames('bridge', 'firewall', 'mtu', 'queues', 'trunks'),
  disconnected: 'link_down',
  rate_limit: 'rate',
  vlan_id: 'tag',
};

const nics: Section = {
  fields: [...Object.keys(NIC_OPTIONS), 'enabled', 'mac_address', 'model'],
  read(guest, value) {
    blocksIn(value).forEach((nic, number) => {
      if (nic.enabled === false) return;
      const [model, mac] = [stringIn(nic.model), stringIn(nic.mac_address)];
      setNic(guest, { number, model, mac, options: renamed(nic, NIC_OPTIONS), path: ['network_device', number] });
    });
  },
};

const serialPorts: Section = {
  fields: ['device'],
  read(guest, value) {
    blocksIn(value).forEach((port, index) => setSetting(guest, `serial${index}`, scalarIn(port.device) ?? 'socket'));
  },
};

const vga: Section = {
  fields: ['clipboard', 'enabled', 'memory', 'type'],
  read(guest, value) {
    const block = blockIn(value) ?? {};
    // The provider reads an unset size as 16, which is what PVE gives a display.
    const size = block.memory === 16 ? undefined : scalarIn(block.memory);
    const type = block.enabled === false ? 'none' : scalarIn(block.type);
    setSetting(guest, 'vga', { type, clipboard: scalarIn(block.clipboard), memory: size });
  },
};

export const VM_SECTIONS: Record<string, Section> = {
  ...COMMON_SECTIONS,
  acpi: setting('acpi'),
  agent: optionsBlock('agent', { ...sameNames('enabled', 'type'), trim: 'fstrim_cloned_disks' }),
  audio_device: switchedBlock('audio0', sameNames('device', 'driver')),
  bios: setting('bios'),
  boot_order: plain((guest, value) => setSetting(guest, 'boot', { order: scalarIn(value) })),
  cdrom,
  cpu,
  disk: disks,
  efi_disk: efiDisk,
  hostpci: namedBlocks(
    'hostpci',
    { ...sameNames('mapping', 'mdev', 'pcie', 'rombar'), id: 'host', rom_file: 'romfile', xvga: 'x-vga' },
    { rombar: false },
  ),
  hotplug: setting('hotplug'),
  initialization: vmInitialization,
  keyboard_layout: setting('keyboard'),
  kvm_arguments: setting('args'),
  machine: setting('machine'),
  memory,
  name: setting('name'),
  network_device: nics,
  numa: namedBlocks('numa', sameNames('cpus', 'hostnodes', 'memory', 'policy')),
  on_boot: setting('onboot'),
  operating_system: settingsBlock({ type: 'ostype' }),
  rng: optionsBlock('rng0', sameNames('max_bytes', 'period', 'source')),
  scsi_hardware: setting('scsihw'),
  serial_device: serialPorts,
  smbios: optionsBlock('smbios1', sameNames('family', 'manufacturer', 'product', 'serial', 'sku', 'uuid', 'version')),
  tablet_device: setting('tablet'),
  tpm_state: tpmState,
  usb: numberedBlocks('usb', sameNames('host', 'mapping', 'usb3')),
  vga,
  virtiofs: numberedBlocks('virtiofs', {
    cache: 'cache',
    direct_io: 'direct-io',
    expose_acl: 'expose-acl',
    expose_xattr: 'expose-xattr',
    mapping: 'dirid',
  }),
  watchdog: switchedBlock('watchdog', sameNames('action', 'model')),
};
