import { UNKNOWN_TEXT } from '../terraform/marks.ts';
import { isWithin } from '../util/attribute-path.ts';
import { isDrive, textAt, type ConfigLookup, type Entry, type ReadonlyConfig } from './config.ts';
import type { Drive, Nic, Options } from './guest.ts';
import { bootOrderIn, canonicalSetting, defaultOf, optionsIn, sortedWords } from './settings.ts';

/** One key whose meaning differs between two configurations. */
export interface Difference<Value extends Entry = Entry> {
  key: string;
  /** A setting is in canonical spelling, and unset at PVE's default. */
  before: Value | undefined;
  after: Value | undefined;
  /** What differs, if both sides have the key: `kind`, `size`, `storage`, `volume`, `mac`, or an option by PVE's name. */
  fields: string[];
  /** What might differ, because a side is not known. */
  undecided: string[];
}

function driveFields({ kind, storage = '', volume = '', format = 'raw', bytes, options, isNew }: Drive): Options {
  if (kind === 'cdrom') return { kind, volume };
  if (kind === 'cloudinit') return { kind, storage, format };
  const size = kind === 'disk' ? String(bytes ?? UNKNOWN_TEXT) : '';
  return { kind, storage, volume: isNew ? 'new' : volume, format, size, ...options };
}

const nicFields = ({ model = '', mac = '', options }: Nic): Options => ({ model, mac, ...options });

/** Two unknown values are one if they stand in the same place, as what plan text hides does. */
function compareFields(difference: Difference, old: Options, next: Options, isSamePlace: boolean): Difference {
  for (const field in next) old[field] ??= '';
  for (const field in old) {
    next[field] ??= '';
    const isUnknown = old[field] === UNKNOWN_TEXT || next[field] === UNKNOWN_TEXT;
    if (old[field] === next[field] && (isSamePlace || !isUnknown)) continue;
    (isUnknown ? difference.undecided : difference.fields).push(field);
  }
  return difference;
}

/** Nothing, if the two are the same. */
export function compareDevices<Device extends Drive | Nic>(
  key: string,
  before: Device | undefined,
  after: Device | undefined,
): Difference<Device> | undefined {
  if (before === after) return undefined;
  const difference: Difference<Device> = { key, before, after, fields: [], undecided: [] };
  if (!before || !after) return difference;
  const fieldsOf = (device: Drive | Nic): Options => (isDrive(device) ? driveFields(device) : nicFields(device));
  compareFields(difference, fieldsOf(before), fieldsOf(after), isWithin(before.path ?? [], after.path ?? []));
  return difference.fields.length + difference.undecided.length > 0 ? difference : undefined;
}

function meaningOf(config: ConfigLookup, key: string): string {
  const text = canonicalSetting(config.kind, key, textAt(config, key));
  if (key === 'bootdisk' && bootOrderIn(textAt(config, 'boot')).length > 0) return '';
  // A balloon that may not shrink is what PVE makes of an absent key.
  return key === 'balloon' && text === (meaningOf(config, 'memory') || defaultOf('vm', 'memory')) ? '' : text;
}

function compareSettings(key: string, before: ConfigLookup, after: ConfigLookup): Difference | undefined {
  if (key !== 'balloon' && (before.entries.get(key) ?? '') === (after.entries.get(key) ?? '')) return undefined;
  let [old, next] = [meaningOf(before, key), meaningOf(after, key)];
  // PVE folds the case of tags, unless the datacenter is set not to. A capital that it has kept may mean just that.
  if (key === 'tags' && old === next && /[A-Z]/.test(textAt(before, key) ?? ''))
    [old, next] = [sortedWords(textAt(before, key), ';'), sortedWords(textAt(after, key), ';')];
  if (old === next) return undefined;
  const difference = { key, before: old || undefined, after: next || undefined, fields: [], undecided: [] };
  const [oldOptions, nextOptions] = [old, next].map((text) =>
    optionsIn(key, text || (defaultOf(after.kind, key) ?? '')),
  );
  return oldOptions && nextOptions ? compareFields(difference, oldOptions, nextOptions, true) : difference;
}

/** Nothing, if the key means the same in both. */
export function differenceAt(key: string, before: ConfigLookup, after: ConfigLookup): Difference | undefined {
  const old = before.entries.get(key);
  const next = after.entries.get(key);
  return typeof old === 'string' || typeof next === 'string'
    ? compareSettings(key, before, after)
    : compareDevices(key, old, next);
}

export function diffConfigs(before: ReadonlyConfig, after: ReadonlyConfig): Difference[] {
  const differences: Difference[] = [];
  const compare = (key: string): void => {
    const difference = differenceAt(key, before, after);
    if (difference) differences.push(difference);
  };
  for (const key of before.entries.keys()) compare(key);
  for (const key of after.entries.keys()) if (!before.entries.has(key)) compare(key);
  return differences;
}
