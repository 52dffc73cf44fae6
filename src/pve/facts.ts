import { InputError } from '../util/errors.ts';
import { currentMasker } from '../util/masker.ts';
import { emptyGuest, type DriveKind, type Guest } from './guest.ts';
import { setDrive, setNic } from './devices.ts';
import { parseOptions } from './options.ts';
import { addGuestSecrets } from './secrets.ts';
import { setSetting } from './settings.ts';
import { parseSize } from './size.ts';
import { formatOf, isCloudInitVolume, storageOf } from './volumes.ts';

/** A guest as PVE itself describes it. */
export interface GuestFacts extends Guest {
  /** PVE's keys in PVE's spelling, as its API gives them. Only here does an absent key differ from its default. */
  entries: Readonly<Record<string, string>>;
  /** The major version of PVE. Only its API tells. */
  pveMajor?: number;
}

/** By VM id. */
export interface ClusterFacts extends ReadonlyMap<number, GuestFacts> {
  /** Set if they came from the API. */
  api?: Pick<GuestFacts, 'pveMajor'>;
}

/** The guests that a command needs. The API is also asked for all templates, since a clone names its source. */
export interface WantedGuests {
  vmids: Iterable<number>;
  names?: Iterable<string>;
}

export const GRANT_AUDIT = 'Give the user, and the token too, VM.Audit on /vms and Pool.Audit on /pool';

/** Advice for a user who may have passed --from-api already. PVE hides what a token may not see, and answers 200. */
export function withoutAskingAgain(advice: string, facts: ClusterFacts | undefined): string {
  if (!facts?.api) return advice;
  const hidden = `The API did not list that guest or its template: it is gone, or hidden from this token. ${GRANT_AUDIT}.`;
  return advice
    .split(/(?<=\.) /)
    .map((sentence) => (sentence.includes('--from-api') ? hidden : sentence))
    .join(' ');
}

/** While a guest is being cloned, created or restored, its configuration holds a lock and at most a comment. */
export function isBeingMade(entries: GuestFacts['entries']): boolean {
  return 'lock' in entries && Object.keys(entries).every((key) => /^(lock|description|digest)$/.test(key));
}

/** The facts without the guests that are being made, which is an error for one that is needed. */
export function finishedGuests(
  guests: Iterable<[number, GuestFacts]>,
  needed: Iterable<number>,
): Map<number, GuestFacts> {
  const all = new Map(guests);
  for (const vmid of needed) {
    if (!isBeingMade(all.get(vmid)?.entries ?? {})) continue;
    throw new InputError(
      `Guest ${vmid} is still being made: its configuration holds only a lock. Take the guest facts again when that task has ended.`,
    );
  }
  return new Map([...all].filter(([, { entries }]) => !isBeingMade(entries)));
}

const DRIVE_KEY = /^((ide|sata|scsi|virtio|efidisk|tpmstate|mp)\d+|rootfs)$/;
const NIC_KEY = /^net(\d+)$/;
const NIC_MODEL = /^(e1000.*|i825.*|ne2k_.*|pcnet|rtl8139|virtio|vmxnet3)$/;
/** PVE's own bookkeeping, which describes nothing that a user configures. */
const BOOKKEEPING_KEY = /^(digest|lock|meta|parent|snaptime|vmgenid|unused\d+)$/;

/** Reads the keys of a guest's configuration. Only a container has a `rootfs`. */
export function guestFromPve(
  entries: Readonly<Record<string, string>>,
  kind: Guest['kind'] = 'rootfs' in entries ? 'container' : 'vm',
): GuestFacts {
  currentMasker().learn((masker) => addGuestSecrets(masker, entries));
  const guest = { ...emptyGuest(kind), entries };
  setSetting(guest, 'memory', entries.memory);
  for (const [key, value] of Object.entries(entries)) {
    const nic = NIC_KEY.exec(key);
    if (nic) readNic(guest, Number(nic[1]), value);
    else if (DRIVE_KEY.test(key)) readDrive(guest, key, value);
    else if (!BOOKKEEPING_KEY.test(key)) setSetting(guest, key, key === 'sshkeys' ? decodePercents(value) : value);
  }
  return guest;
}

/** Undoes `%0A` and its like. As in PVE, a `%` that starts no code stays. */
export function decodePercents(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (codes) => Buffer.from(codes.replaceAll('%', ''), 'hex').toString());
}

function readDrive(guest: Guest, slot: string, text: string): void {
  const { file, volume = file ?? '', media, size, format, ...options } = parseOptions(text, 'file');
  const kind = driveKind(slot, volume, media);
  const holdsData = kind !== 'cdrom' && kind !== 'host';
  setDrive(guest, {
    slot,
    kind,
    volume,
    storage: holdsData ? storageOf(volume) : undefined,
    format: holdsData && guest.kind === 'vm' ? (format ?? formatOf(volume)) : undefined,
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

function readNic(guest: Guest, number: number, text: string): void {
  const { model, macaddr, hwaddr, ...named } = parseOptions(text, guest.kind === 'vm' ? 'model' : 'name');
  // `virtio=BC:24:…` is short for a model and an address.
  const alias = Object.keys(named).find((name) => NIC_MODEL.test(name));
  const { [alias ?? '']: address, ...options } = named;
  setNic(guest, { number, model: alias ?? model, mac: address ?? macaddr ?? hwaddr, options });
}
