import { plannedValue } from '../../providers/edit.ts';
import type { Fields } from '../../providers/fields.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { type BlockSchema, withAttributesAsBlocks } from '../../providers/schema.ts';
import { guestOf, type GuestConfig, textAt } from '../../pve/config.ts';
import { driveOptionOf } from '../../pve/devices.ts';
import { configOfFacts } from '../../pve/facts.ts';
import type { Drive, Guest, Options } from '../../pve/guest.ts';
import { settingOf } from '../../pve/settings.ts';
import type { ProviderChange } from '../../rules/change.ts';
import type { GuestValues, PredictedGuest } from '../../rules/own-contract.ts';
import { fillMarked, UNKNOWN_TEXT } from '../../terraform/marks.ts';
import { blocksIn, objectIn, type Json, type JsonObject } from '../../util/json.ts';
import { frozen } from './frozen.ts';

const known = (text: string | undefined): string | null | undefined =>
  text?.toLowerCase().includes(UNKNOWN_TEXT) ? null : text;

const knownValues = (values: Options): GuestValues =>
  Object.fromEntries(Object.entries(values).flatMap(([name, text]) => (text ? [[name, known(text)]] : [])));

const DISK_OPTIONS = ['aio', 'backup', 'cache', 'discard', 'iothread', 'replicate', 'ro', 'shared', 'ssd'];

function withDriveDefaults(guest: Guest, drive: Drive): Options {
  const options = Object.fromEntries(DISK_OPTIONS.map((name) => [name, driveOptionOf(guest, drive, name)]));
  // A container's root disk is always in its backups.
  return { ...options, ...drive.options, ...(drive.slot === 'rootfs' && { backup: '1' }) };
}

function describe(config: GuestConfig, isPartial: boolean): PredictedGuest {
  const guest = guestOf(config);
  const settings: Options = {};
  for (const [key, entry] of config.entries) {
    if (typeof entry !== 'string' || (isPartial && entry === '')) continue;
    settings[key] = known(entry) === null ? UNKNOWN_TEXT : settingOf(guest, key) || entry;
  }
  const drives = [...guest.drives.values()].map((drive) => {
    const { slot, kind, storage, bytes, path } = drive;
    // A disk that only the boot order tells of may have any options.
    const isShown = kind === 'disk' && !isPartial && (path !== undefined || bytes !== undefined);
    const options = knownValues(isShown ? withDriveDefaults(guest, drive) : drive.options);
    return { slot, kind, storage: known(storage), bytes, options, path };
  });
  const nics = [...guest.nics.values()].map(({ number, model, options, path }) => {
    return { slot: `net${number}`, model: known(model), options: knownValues(options), path };
  });
  const tags = (guest.settings.get('tags')?.split(';') ?? []).filter(known);
  return frozen({ kind: guest.kind, settings: knownValues(settings), tags, drives, nics, isPartial });
}

function hidesDevices(fields: Fields, values: JsonObject): boolean {
  return fields.parts.some(
    ({ keys, attributes }) =>
      typeof keys !== 'string' && attributes.some((name) => fields.hidesLayout(values[name], name)),
  );
}

function plannedValues(change: ProviderChange, fields: Fields): JsonObject {
  const names = Object.keys({ ...change.after, ...objectIn(change.resource.afterUnknown) });
  // A new guest has nothing of the one that it replaces.
  const { type, action, release, after, resource, lines, config, facts } = change;
  const planned = { type, action, release, after, resource, lines, config, facts };
  const before = action === 'update' ? change.before : {};
  return Object.fromEntries(names.map((name) => [name, plannedValue({ ...planned, before }, fields, name)]));
}

/** What the guest has now, with what an update changes. The prediction itself reads only the parts that play a role. */
function updated(change: ProviderChange, fields: Fields): GuestConfig {
  const prediction = change.action === 'update' ? change.prediction : undefined;
  const stored = fields.read(prediction?.edit.before ?? change.before, 'stored');
  const config = change.facts ? configOfFacts(change.facts) : stored;
  for (const [key, entry] of stored.entries) {
    const actual = config.entries.get(key);
    if (typeof entry === 'string') config.entries.set(key, textAt(config, key) ?? '');
    else if (typeof actual === 'object') config.entries.set(key, { ...actual, path: entry.path });
  }
  for (const { key } of prediction ? [...prediction.effects, ...prediction.differences] : []) {
    const [old, next] = [config.entries.get(key), prediction?.outcome.config.entries.get(key)];
    if (typeof next === 'object' && typeof old === 'object')
      config.entries.set(key, { ...next, path: next.path ?? old.path });
    else if (next === undefined && typeof old === 'object') config.entries.delete(key);
    else config.entries.set(key, next ?? '');
  }
  return config;
}

/** The guest after a plan's change. `hidesValues`: the plan leaves out what does not change. */
export function plannedGuest(change: ProviderChange, hidesValues: boolean): PredictedGuest | undefined {
  const { type, action, release } = change;
  if (action === 'delete' || action === 'forget') return undefined;
  const fields = PROVIDERS[release.provider].fields(type, release);
  const values = plannedValues(change, fields);
  const isOpen = hidesDevices(fields, values);
  return action === 'update' || action === 'no-op'
    ? describe(updated(change, fields), isOpen || (hidesValues && !change.facts))
    : describe(fields.read(values, 'planned'), isOpen || hidesValues);
}

/** A block as a plan would have it. */
function withDefaults(block: JsonObject, schema: BlockSchema, fields: Fields, prefix = ''): JsonObject {
  const filled = { ...block };
  for (const name of schema.attributes.keys()) filled[name] ??= fields.defaultAt(prefix + name) ?? null;
  for (const [name, inner] of schema.blocks) {
    if (block[name] === UNKNOWN_TEXT) continue;
    filled[name] = blocksIn(block[name]).map((each) => withDefaults(each, inner, fields, `${prefix}${name}.`));
  }
  return filled;
}

/** The guest that creating a resource block makes. */
export function writtenGuest(
  { type, values, unknown }: { type: string; values: JsonObject; unknown: Json },
  release: Release,
  schema: BlockSchema | undefined,
): PredictedGuest {
  const fields = PROVIDERS[release.provider].fields(type, release);
  const written = objectIn(fillMarked(values, unknown, [], () => UNKNOWN_TEXT));
  const whole = schema ? withDefaults(written, withAttributesAsBlocks(schema), fields) : written;
  return describe(fields.read(whole, 'planned'), !schema || hidesDevices(fields, whole));
}
