import type { Nic } from '../../pve/guest.ts';
import { optionsOf } from '../../pve/settings.ts';
import type { JsonObject } from '../../util/json.ts';
import { blockFor, deviceNumbers, entryOf, named, upToLast, type Reading } from './stored-common.ts';

const USB_DEVICES_READ = 4;

const PCI = { id: 'host', mapping: 'mapping', mdev: 'mdev', pcie: 'pcie', rombar: 'rombar', rom_file: 'romfile' };
const SEV = {
  type: 'type',
  allow_smt: 'allow-smt',
  kernel_hashes: 'kernel-hashes',
  no_debug: 'no-debug',
  no_key_sharing: 'no-key-sharing',
};
const SHARE = { cache: 'cache', direct_io: 'direct-io', expose_acl: 'expose-acl' };

/** The model has a MAC address in upper case, and the provider stores it as PVE spells it. */
export function macOf({ entries }: Reading, { number, mac }: Nic): string | undefined {
  return /(?:\w\w:){5}\w\w/.exec(entries?.[`net${number}`] ?? '')?.[0] ?? mac;
}

export const nicsInOrder = ({ guest }: Reading): Nic[] => [...guest.nics.values()].sort((a, b) => a.number - b.number);

export const NIC_OPTIONS = { firewall: 'firewall', mtu: 'mtu', rate_limit: 'rate', vlan_id: 'tag' };

export function readNics(reading: Reading): JsonObject[] {
  return nicsInOrder(reading).map((nic) => ({
    model: nic.model,
    bridge: nic.options.bridge ?? '',
    mac_address: macOf(reading, nic),
    ...named(nic.options, { ...NIC_OPTIONS, disconnected: 'link_down', queues: 'queues', trunks: 'trunks' }),
  }));
}

export function readDevices(reading: Reading): JsonObject {
  const { guest, declared } = reading;
  const each = (device: string): { key: string; options: Record<string, string> }[] =>
    deviceNumbers(reading, device).map((number) => ({
      key: device + number,
      options: optionsOf(guest, device + number),
    }));
  // A refresh keeps a block that is switched off while PVE has no such device.
  const watchdog = entryOf(reading, 'watchdog') === undefined ? undefined : optionsOf(guest, 'watchdog');
  const idleWatchdog = declared?.child('watchdog') && { enabled: false };
  return {
    serial_device: upToLast(deviceNumbers(reading, 'serial')).map((number) => ({
      device: entryOf(reading, `serial${number}`) ?? '',
    })),
    usb: each('usb')
      .filter(({ key }) => Number(key.slice('usb'.length)) < USB_DEVICES_READ)
      .map(({ options }) => named(options, { host: 'host', mapping: 'mapping', usb3: 'usb3' })),
    hostpci: each('hostpci').map(({ key, options }) => ({ device: key, ...named(options, { ...PCI, xvga: 'x-vga' }) })),
    numa: each('numa')
      .filter(({ options }) => options.hostnodes)
      .map(({ key, options }) => ({ device: key, ...options })),
    virtiofs: each('virtiofs').map(({ options }) => ({
      mapping: options.dirid ?? options[''],
      ...named(options, SHARE),
      expose_xattr: options['expose-xattr'] ?? options['expose-acl'],
    })),
    audio_device: blockFor(reading, 'audio0', { device: 'device', driver: 'driver' }),
    amd_sev: blockFor(reading, 'amd-sev', SEV).map((block) => ({ ...block, allow_smt: block.allow_smt ?? false })),
    rng: blockFor(reading, 'rng0', { source: 'source', max_bytes: 'max_bytes', period: 'period' }),
    watchdog: [watchdog ? { enabled: true, ...watchdog } : idleWatchdog].filter((block) => block !== undefined),
    vga: [optionsOf(guest, 'vga')].map(({ type, memory, clipboard }) => ({
      type,
      memory: Number(memory) || undefined,
      clipboard,
    })),
    smbios: entryOf(reading, 'smbios1') === undefined ? [] : [optionsOf(guest, 'smbios1')],
  };
}
