import { isDrive, type Entry } from './config.ts';
import { isOptical, newDrive, newNic } from './devices.ts';
import type { Drive, DriveKind, Guest, Nic, Options } from './guest.ts';
import { decodePercents, formatOptions, parseOptions } from './options.ts';
import { formatSize, parseSize } from './size.ts';
import { formatOf, isCloudInitVolume, storageOf } from './volumes.ts';

const DRIVE_KEY = /^((ide|sata|scsi|virtio|efidisk|tpmstate|mp)\d+|rootfs)$/;
const NIC_KEY = /^net(\d+)$/;
const NIC_MODEL = /^(e1000.*|i825.*|ne2k_.*|pcnet|rtl8139|virtio|vmxnet3)$/;

export const isDriveKey = (key: string): boolean => DRIVE_KEY.test(key);

/** Reads one value of a guest's configuration. */
export function parseEntry(kind: Guest['kind'], key: string, text: string): Entry {
  const nic = NIC_KEY.exec(key);
  if (nic) return parseNic(kind, Number(nic[1]), text);
  if (isDriveKey(key)) return parseDrive(kind, key, text);
  return key === 'sshkeys' ? decodePercents(text) : text;
}

function parseDrive(guest: Guest['kind'], slot: string, text: string): Drive {
  const { file, volume = file ?? '', media, size, format, ...options } = parseOptions(text, 'file');
  const kind = driveKind(slot, volume, media);
  const isOnStorage = kind !== 'cdrom' && kind !== 'host';
  return newDrive(guest, {
    slot,
    kind,
    volume,
    storage: isOnStorage ? storageOf(volume) : undefined,
    format: isOnStorage && guest === 'vm' ? (format ?? formatOf(volume)) : undefined,
    bytes: size === undefined ? undefined : parseSize(size),
    options,
  });
}

function driveKind(slot: string, volume: string, media: string | undefined): DriveKind {
  if (slot.startsWith('efidisk')) return 'efi';
  if (slot.startsWith('tpmstate')) return 'tpm';
  if (isCloudInitVolume(volume)) return 'cloudinit';
  if (media === 'cdrom' || volume === 'none' || volume === 'cdrom') return 'cdrom';
  return volume.startsWith('/') ? 'host' : 'disk';
}

function parseNic(guest: Guest['kind'], number: number, text: string): Nic {
  const { model, macaddr, hwaddr, ...named } = parseOptions(text, guest === 'vm' ? 'model' : 'name');
  // `virtio=BC:24:…` is short for a model and an address.
  const alias = Object.keys(named).find((name) => NIC_MODEL.test(name));
  const { [alias ?? '']: address, ...options } = named;
  return newNic({ number, model: alias ?? model, mac: address ?? macaddr ?? hwaddr, options });
}

function driveText(drive: Drive): string[] {
  const { kind, storage = '', volume, bytes, isNew, format = 'raw', options } = drive;
  const name = volume ?? `${storage}:(${isNew ? 'new ' : ''}${kind === 'cloudinit' ? 'cloud-init drive' : 'volume'})`;
  if (isOptical(drive)) return [name, 'media=cdrom'];
  const size: Options = bytes === undefined ? {} : { size: formatSize(bytes) };
  return [name, formatOptions({ ...options, ...(format !== formatOf(name) && { format }), ...size })];
}

function nicText({ model, mac, options }: Nic): string[] {
  if (!model) return [formatOptions({ ...options, ...(mac && { hwaddr: mac }) })];
  return [mac ? `${model}=${mac}` : model, formatOptions(options)];
}

/** A value as `qm config` would show it. A volume whose name is not known is described in brackets. */
export function formatEntry(entry: Entry): string {
  if (typeof entry === 'string') return entry.trim();
  return (isDrive(entry) ? driveText(entry) : nicText(entry)).filter(Boolean).join(',');
}
