import type { Options } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { optionsOf } from '../../pve/settings.ts';
import { blockIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { isClone } from './read.ts';
import { upToLast } from './stored-common.ts';

const USB_DEVICES_READ = 4;

/** A VM's NICs and numbered devices, and what the table does not tell of the others. `read` is what it does. */
export function storedDevices(refresh: Refresh, read: JsonObject): JsonObject {
  const { guest, declared, prior } = refresh;
  const each = (prefix: string): { number: number; key: string; options: Options }[] =>
    refresh
      .numbersOf(prefix)
      .map((number) => ({ number, key: prefix + number, options: optionsOf(guest, prefix + number) }));
  const watchdog = blockIn(read.watchdog);
  const smbios = isClone(prior) ? declared?.child('smbios') : undefined;
  return {
    network_device: refresh.nics().map(({ options }) => refresh.device('network_device', options)),
    serial_device: upToLast(refresh.numbersOf('serial')).map((number) => ({
      device: refresh.text(`serial${number}`) ?? '',
    })),
    usb: each('usb').flatMap(({ number, options }) =>
      number < USB_DEVICES_READ ? [refresh.device('usb', options)] : [],
    ),
    hostpci: each('hostpci').map(({ key, options }) => refresh.device('hostpci', options, { device: key })),
    numa: each('numa').flatMap(({ key, options }) =>
      options.hostnodes ? [refresh.device('numa', options, { device: key })] : [],
    ),
    virtiofs: each('virtiofs').map(({ key }) => {
      const options = parseOptions(refresh.text(key) ?? '', 'dirid');
      return refresh.device('virtiofs', { 'expose-xattr': options['expose-acl'] ?? '', ...options });
    }),
    audio_device: each('audio').map(({ options }) => refresh.device('audio_device', options)),
    // A refresh keeps a block that is switched off while PVE has no such device.
    watchdog: watchdog ? [{ ...watchdog, enabled: true }] : declared?.child('watchdog') && [{ enabled: false }],
    // A refresh does not read a clone's.
    ...(smbios && { smbios: [{ ...blockIn(prior.smbios), ...smbios.values() }] }),
  };
}
