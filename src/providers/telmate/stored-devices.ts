import type { Options } from '../../pve/guest.ts';
import { optionsOf } from '../../pve/settings.ts';
import { objectsIn, stringIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { has } from './releases.ts';

/** The first of several forms of one kind of device that is in use, or else the first that the release has. */
function formOf({ declared, prior, schema }: Refresh, ...names: string[]): string | undefined {
  const known = names.filter((name) => schema.blocks.has(name));
  return known.find((name) => (declared ? declared.has(name) : objectsIn(prior[name]).length > 0)) ?? known[0];
}

const each = (refresh: Refresh, prefix: string): [id: number, options: Options][] =>
  refresh.numbersOf(prefix).map((id) => [id, optionsOf(refresh.guest, prefix + id)]);

const treeOf = (slots: [string, JsonObject][]): JsonObject[] =>
  slots.length > 0 ? [Object.fromEntries(slots.map(([slot, kinds]) => [slot, [kinds]]))] : [];

function nics(refresh: Refresh): JsonObject[] {
  const { prior, release } = refresh;
  const spellings = has(release, 'keepsMacSpelling')
    ? objectsIn(prior.network).map((nic) => stringIn(nic.macaddr))
    : [];
  return refresh.nics().map(({ number, mac = '', options }) => {
    const read = has(release, 'numbersDevices') ? mac.toLowerCase() : options.mac;
    const macaddr = spellings.find((spelling) => spelling?.toUpperCase() === mac) ?? read;
    return refresh.device('network', options, { id: number, macaddr });
  });
}

/** A device's attribute in 3.x, for what PVE calls its `host`. */
export function usbSelectorOf(host: string): 'device_id' | 'port_id' | undefined {
  if (host === 'spice' || host === '') return undefined;
  return host.includes(':') ? 'device_id' : 'port_id';
}

function usb(refresh: Refresh): JsonObject {
  const devices = each(refresh, 'usb');
  if (formOf(refresh, 'usb', 'usbs') === 'usbs') {
    const slots = devices.map(([id, options]): [string, JsonObject] => {
      const kind = options.mapping ? 'mapping' : (usbSelectorOf(options.host ?? '')?.replace('_id', '') ?? 'spice');
      return [`usb${id}`, { [kind]: [refresh.device(`usbs.usb${id}.${kind}`, options)] }];
    });
    return { usb: [], usbs: treeOf(slots) };
  }
  const blocks = devices.map(([id, { host = '', ...options }]) => {
    const written = refresh.declared?.children('usb')?.find((block) => block.value('id') === id);
    const selector = usbSelectorOf(host);
    const usesHost = !has(refresh.release, 'numbersDevices') || (selector && written && written.value('host') !== null);
    return refresh.device('usb', options, { id, [usesHost ? 'host' : (selector ?? '')]: host });
  });
  return { usb: blocks, usbs: [] };
}

function pci(refresh: Refresh): JsonObject {
  const [devices, form = 'pci'] = [each(refresh, 'hostpci'), formOf(refresh, 'pci', 'pcis', 'hostpci')];
  const none = { pci: [], pcis: [], hostpci: [] };
  if (form !== 'pcis')
    return { ...none, [form]: devices.map(([id, options]) => refresh.device(form, options, { id })) };
  const slots = devices.map(([id, options]): [string, JsonObject] => {
    const kind = options.mapping ? 'mapping' : 'raw';
    return [`pci${id}`, { [kind]: [refresh.device(`pcis.pci${id}.${kind}`, options)] }];
  });
  return { ...none, pcis: treeOf(slots) };
}

export function storedDevices(refresh: Refresh): JsonObject {
  const serial = refresh.numbersOf('serial').map((id) => ({ id, type: refresh.text(`serial${id}`) }));
  // Before it removed the ports that are not declared, the provider did not read them either.
  const isRead = refresh.isFirst || has(refresh.release, 'removesSerialPorts');
  const stored = { network: nics(refresh), serial: isRead ? serial : refresh.prior.serial };
  return Object.assign(stored, usb(refresh), pci(refresh));
}
