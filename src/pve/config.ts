import type { AttributePath } from '../util/attribute-path.ts';
import { newDrive, newNic } from './devices.ts';
import { emptyGuest, type Drive, type Guest, type Nic } from './guest.ts';
import { setSetting } from './settings.ts';

/** A setting is text, in the spelling that PVE has or is sent. '' stands for none. */
export type Entry = string | Drive | Nic;

/** A guest key by key, as requests address it. Unlike a `Guest`, it tells a default that is written from an absent key. */
export interface GuestConfig {
  kind: Guest['kind'];
  /** PVE's keys, and those in `PLACEMENT_KEYS`. */
  entries: Map<string, Entry>;
  /** Where a provider's attributes describe a numbered setting, such as `usb1`. Drives and NICs carry their own, and may have a second here. */
  paths: Map<string, AttributePath>;
}

/** One that several readers share. */
export type ReadonlyConfig = Pick<GuestConfig, 'kind'> & { readonly entries: ReadonlyMap<string, Entry> };

/** One that answers key by key. */
export type ConfigLookup = Pick<GuestConfig, 'kind'> & { readonly entries: Pick<ReadonlyConfig['entries'], 'get'> };

/** What PVE keeps outside a guest's configuration. `status` is `running` or `stopped`. */
export const PLACEMENT_KEYS: readonly string[] = ['node', 'pool', 'hastate', 'hagroup', 'status'];

export const emptyConfig = (kind: Guest['kind']): GuestConfig => ({ kind, entries: new Map(), paths: new Map() });

export const isDrive = (entry: Entry | undefined): entry is Drive => typeof entry === 'object' && 'slot' in entry;
export const isNic = (entry: Entry | undefined): entry is Nic => typeof entry === 'object' && 'number' in entry;

type Entries = Pick<ReadonlyConfig, 'entries'>;

export function textAt({ entries }: Pick<ConfigLookup, 'entries'>, key: string): string | undefined {
  const entry = entries.get(key);
  return typeof entry === 'string' ? entry : undefined;
}

export function driveAt({ entries }: Entries, slot: string): Drive | undefined {
  const entry = entries.get(slot);
  return isDrive(entry) ? entry : undefined;
}

export const drivesIn = ({ entries }: Entries): Drive[] => [...entries.values()].filter(isDrive);

/** The blocks that describe a key. */
export function pathsAt({ entries, paths }: GuestConfig, key: string): AttributePath[] {
  const entry = entries.get(key);
  return [typeof entry === 'object' ? entry.path : undefined, paths.get(key)].filter((path) => path !== undefined);
}

export function addDrive(config: GuestConfig, drive: Parameters<typeof newDrive>[1]): void {
  config.entries.set(drive.slot, newDrive(config.kind, drive));
}

export function addNic(config: GuestConfig, nic: Parameters<typeof newNic>[0]): void {
  config.entries.set(`net${nic.number}`, newNic(nic));
}

export function addSetting(config: GuestConfig, key: string, text: string, path?: AttributePath): void {
  config.entries.set(key, text);
  if (path) config.paths.set(key, path);
}

export function guestOf(config: ReadonlyConfig): Guest {
  const guest = emptyGuest(config.kind);
  setSetting(guest, 'memory', textAt(config, 'memory'));
  config.entries.forEach((entry, key) => {
    if (entry === '') return;
    if (isDrive(entry)) guest.drives.set(key, entry);
    else if (isNic(entry)) guest.nics.set(entry.number, entry);
    else if (!PLACEMENT_KEYS.includes(key)) setSetting(guest, key, entry);
  });
  const [node, pool, state, group, status] = PLACEMENT_KEYS.map((key) => textAt(config, key) || undefined);
  if (node) guest.node = node;
  if (pool) guest.pool = pool;
  if (state) guest.ha = { state, group };
  if (status === 'running' || status === 'stopped') guest.running = status === 'running';
  return guest;
}
