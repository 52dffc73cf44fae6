import type { Guest, Options } from '../../pve/guest.ts';
import { optionsOf, settingOf } from '../../pve/settings.ts';
import { objectsIn, stringIn, type JsonObject } from '../../util/json.ts';
import { optionNames } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import { isFrom } from '../span.ts';
import { PCI_OPTIONS } from './device-fields.ts';
import { spellingOf } from './stored-common.ts';

/** The numbers of a guest's `usbN`, `hostpciN` or `serialN`, in order. */
function numbersOf(guest: Guest, device: string): number[] {
  const numbers = [...guest.settings.keys()].map((key) =>
    key.startsWith(device) ? Number(key.slice(device.length)) : NaN,
  );
  return numbers.filter(Number.isInteger).sort((a, b) => a - b);
}

export function readNics({ guest, prior, release }: Refresh): JsonObject {
  const spellings = objectsIn(prior.network).map(({ macaddr }) => stringIn(macaddr));
  const network = [...guest.nics.values()]
    .sort((a, b) => a.number - b.number)
    .map(({ number, model, mac = '', options }) => {
      // From 3.0.1-rc7 a refresh keeps the letter case that the state has.
      const kept = isFrom(release, '3.0.1-rc7')
        ? spellings.find((spelling) => spelling?.toUpperCase() === mac)
        : undefined;
      const [tag, mtu, queues, rate] = ['tag', 'mtu', 'queues', 'rate'].map((name) =>
        Math.trunc(Number(options[name] ?? 0)),
      );
      const [firewall, linkDown] = [options.firewall === '1', options.link_down === '1'];
      return {
        id: number,
        model,
        bridge: options.bridge ?? '',
        macaddr: kept ?? mac.toLowerCase(),
        tag,
        firewall,
        link_down: linkDown,
        mtu,
        queues,
        rate,
      };
    });
  return { network };
}

/** A device's attribute in 3.x, for what PVE calls its `host`. */
export function usbSelectorOf(host: string): 'device_id' | 'port_id' | undefined {
  if (host === 'spice' || host === '') return undefined;
  return host.includes(':') ? 'device_id' : 'port_id';
}

export function readUsb(reading: Refresh): JsonObject {
  const { guest, declared } = reading;
  const devices = numbersOf(guest, 'usb').map((id) => {
    const { host = '', mapping, usb3 } = optionsOf(guest, `usb${id}`);
    return { id, selector: mapping ? 'mapping_id' : usbSelectorOf(host), value: mapping ?? host, usb3: usb3 === '1' };
  });
  if (spellingOf(reading, ['usb', 'usbs'], true) === 'usbs') {
    const slots = devices.map(({ id, selector, value, usb3 }): [string, JsonObject[]] => [
      `usb${id}`,
      [{ [selector?.replace('_id', '') ?? 'spice']: [{ ...(selector && { [selector]: value }), usb3 }] }],
    ]);
    return { usb: [], usbs: slots.length > 0 ? [Object.fromEntries(slots)] : [] };
  }
  const usb = devices.map(({ id, selector, value, usb3 }) => {
    const usesHost = declared
      ?.children('usb')
      ?.some((block) => block.value('id') === id && block.value('host') !== null);
    const name = selector && usesHost && selector !== 'mapping_id' ? 'host' : selector;
    return { id, device_id: '', port_id: '', mapping_id: '', host: '', ...(name && { [name]: value }), usb3 };
  });
  return { usb, usbs: [] };
}

function pciOptions(options: Options): JsonObject {
  const values = Object.entries(optionNames(PCI_OPTIONS)).map(([name, key]) => [
    name,
    /^(pcie|rombar|x-vga)$/.test(key) ? options[key] === '1' : (options[key] ?? ''),
  ]);
  return Object.fromEntries(values) as JsonObject;
}

export function readPci(reading: Refresh): JsonObject {
  const devices = numbersOf(reading.guest, 'hostpci').map((id) => ({
    id,
    options: optionsOf(reading.guest, `hostpci${id}`),
  }));
  const none = { pci: [], pcis: [], hostpci: [] };
  switch (spellingOf(reading, ['pci', 'pcis', 'hostpci'], true)) {
    case 'hostpci':
      return {
        ...none,
        hostpci: devices.map(({ options }) => ({
          host: options.host ?? '',
          pcie: Number(options.pcie),
          rombar: Number(options.rombar),
        })),
      };
    case 'pcis': {
      const slots = devices.map(({ id, options }): [string, JsonObject[]] => [
        `pci${id}`,
        [{ [options.mapping ? 'mapping' : 'raw']: [pciOptions(options)] }],
      ]);
      return { ...none, pcis: slots.length > 0 ? [Object.fromEntries(slots)] : [] };
    }
    default:
      return { ...none, pci: devices.map(({ id, options }) => ({ id, ...pciOptions(options) })) };
  }
}

export function readOtherDevices({ guest, prior, entries, release }: Refresh): JsonObject {
  const [rng, smbios, efi] = [optionsOf(guest, 'rng0'), optionsOf(guest, 'smbios1'), guest.drives.get('efidisk0')];
  const blank = { family: '', manufacturer: '', product: '', serial: '', sku: '', version: '' };
  const efiOptions = {
    efitype: efi?.options.efitype ?? '2m',
    pre_enrolled_keys: efi?.options['pre-enrolled-keys'] === '1',
  };
  const readsEfi = isFrom(release, '3.0.2-rc08');
  return {
    serial: numbersOf(guest, 'serial').map((id) => ({ id, type: settingOf(guest, `serial${id}`) })),
    rng: rng.source
      ? [
          {
            source: rng.source,
            limit: Number(rng.max_bytes),
            period: Number(entries?.rng0?.includes('period=') === false ? 0 : rng.period),
          },
        ]
      : [],
    smbios: smbios.uuid ? [{ ...blank, ...smbios }] : [],
    efidisk:
      readsEfi && efi
        ? [{ storage: efi.storage, format: efi.format ?? 'raw', ...efiOptions }]
        : objectsIn(prior.efidisk).map((block) => ({ pre_enrolled_keys: false, ...block })),
    tpm_state: prior.tpm_state ?? [],
    vga: prior.vga ?? [],
  };
}
