import type { Options } from '../../pve/guest.ts';
import { optionsOf } from '../../pve/settings.ts';
import { blockIn, blocksIn, isJsonObject, isZero, type Json, type JsonObject } from '../../util/json.ts';
import type { Declared, Refresh } from '../refresh.ts';
import type { BlockSchema } from '../schema.ts';
import { bpgFields } from './fields.ts';
import { BPG_CONTAINER, BPG_VM } from './values.ts';

/** One guest, as bpg's Read sees it. */
export interface Reading extends Refresh {
  schema: BlockSchema;
  fields: Defaults;
  /** Telmate's defaults overrode a template's settings, and bpg's do not. So the HCL must now say them. */
  fromTelmate: boolean;
  /** A refresh reads most settings of a clone only if the state already has them. */
  isClone: boolean;
}

type Defaults = (dotted: string) => Json | undefined;

export function readingOf(refresh: Refresh): Reading {
  const { schema = { attributes: new Map(), blocks: new Map() }, defaultAt = () => undefined, prior, source } = refresh;
  const isClone = blockIn(prior.clone) !== undefined;
  return { ...refresh, schema, fields: defaultAt, isClone, fromTelmate: source.provider === 'telmate' };
}

/** A key as PVE spells it, or nothing if PVE lacks it. The provider's idea of an absent key is not always PVE's. */
export function entryOf({ entries, guest }: Reading, key: string): string | undefined {
  const value = entries ? entries[key] : guest.settings.get(key);
  // Providers clear these with a single space, which `qm config` output loses.
  return value === '' && /^(ciuser|nameserver|searchdomain|sshkeys)$/.test(key) ? ' ' : value;
}

/** The numbers of a guest's `usbN` or `serialN`, in order. */
export function deviceNumbers({ entries, guest }: Reading, device: string): number[] {
  const keys = entries ? Object.keys(entries) : [...guest.settings.keys()];
  const numbers = keys.map((key) => (key.startsWith(device) ? parseInt(key.slice(device.length), 10) : NaN));
  return numbers.filter(Number.isInteger).sort((a, b) => a - b);
}

/** From 0 to the highest of some numbers, gaps included. */
export const upToLast = (numbers: number[]): number[] => [...Array(Math.max(-1, ...numbers) + 1).keys()];

/** PVE's options under the names of a block's attributes. */
export function named(options: Options, names: Readonly<Record<string, string>>): JsonObject {
  return Object.fromEntries(Object.entries(names).map(([name, option]) => [name, options[option]]));
}

/** The block for a key that is a list of options, if PVE has the key. */
export function blockFor(reading: Reading, key: string, names: Record<string, string>): JsonObject[] {
  return entryOf(reading, key) === undefined ? [] : [named(optionsOf(reading.guest, key), names)];
}

/** A value that a refresh leaves alone: the state must hold what the HCL says, or the next plan shows a change. */
export function followHcl(
  { ignores }: Reading,
  site: Declared | undefined,
  prior: JsonObject | undefined,
  name: string,
): Json | undefined {
  const value = site && !ignores([...site.path, name]) ? site.value(name) : undefined;
  return value === undefined ? prior?.[name] : value;
}

export function waitForIp(site: Declared | undefined, prior: JsonObject | undefined): JsonObject[] {
  return site?.children('wait_for_ip')?.map((block) => block.values()) ?? blocksIn(prior?.wait_for_ip);
}

/** Whether the state will have a block before its first refresh. With no HCL, a guest from Telmate gets every block. */
export function declares({ declared, prior, fromTelmate }: Reading, ...path: string[]): boolean {
  if (!declared) return fromTelmate || !!path.reduce<JsonObject | undefined>((at, type) => blockIn(at?.[type]), prior);
  const parent = declared.child(...path.slice(0, -1));
  return parent !== undefined && parent.children(path.at(-1) ?? '')?.length !== 0;
}

/** What VMs and containers have in common. */
export function readCommon(reading: Reading): JsonObject {
  const { guest, declared, prior, schema } = reading;
  const steering = [...schema.attributes.keys()].filter(
    (name) => bpgFields(guest.kind === 'vm' ? BPG_VM : BPG_CONTAINER, reading.release).at(name)?.role === 'provider',
  );
  const tags = entryOf(reading, 'tags')?.split(';') ?? [];
  const startup = blockFor(reading, 'startup', { order: 'order', up_delay: 'up', down_delay: 'down' });
  return {
    id: guest.vmid ?? prior.id,
    vm_id: guest.vmid,
    node_name: guest.node,
    description: entryOf(reading, 'description'),
    tags: tags.flatMap((tag) => tag.trim() || []).sort(),
    started:
      entryOf(reading, 'template') === '1'
        ? followHcl(reading, declared, prior, 'started')
        : (guest.running ?? prior.started),
    template: entryOf(reading, 'template'),
    protection: entryOf(reading, 'protection'),
    hook_script_file_id: entryOf(reading, 'hookscript'),
    clone: prior.clone,
    startup: startup.map((block) => (block.order === 'any' ? { ...block, order: undefined } : block)),
    ...Object.fromEntries(steering.map((name) => [name, followHcl(reading, declared, prior, name)])),
  };
}

/** An `ip_config` block, from the options of an `ipconfigN` or of a container's NIC. */
export function readAddresses({ ip, gw, ip6, gw6 }: Options): JsonObject {
  const family = (address?: string, gateway?: string): JsonObject[] =>
    (address ?? gateway) === undefined ? [] : [{ address, gateway }];
  return { ipv4: family(ip, gw), ipv6: family(ip6, gw6) };
}

export function readDns(reading: Reading): JsonObject[] {
  const [domain, servers] = ['searchdomain', 'nameserver'].map((key) => entryOf(reading, key));
  return (domain ?? servers) === undefined ? [] : [{ domain, servers: servers?.split(' ') }];
}

function typed(type: Json, value: Json | undefined): Json {
  if (Array.isArray(type)) return value ?? (type[0] === 'map' ? null : []);
  if (type === 'bool') return value === true || /^(1|on|yes|true)$/.test(typeof value === 'string' ? value : '');
  // NaN stops the migration, where a 0 would pass for the guest's value.
  return convertTo(type, value ?? '') ?? (type === 'number' && value ? NaN : 0);
}

/** Gives PVE's text the schema's types, and what is missing its default. The order of `values` stays. */
export function complete(schema: BlockSchema, fields: Defaults, values: JsonObject, prefix = ''): JsonObject {
  const result: JsonObject = {};
  for (const name of new Set([...Object.keys(values), ...schema.attributes.keys(), ...schema.blocks.keys()])) {
    const [attribute, nested] = [schema.attributes.get(name), schema.blocks.get(name)];
    if (nested)
      result[name] = blocksIn(values[name]).map((block) => complete(nested, fields, block, `${prefix}${name}.`));
    else if (attribute) result[name] = typed(attribute.type, values[name] ?? fields(prefix + name));
  }
  return result;
}

/** Which parts of a guest a refresh stores when the state lacks them. */
export interface Visibility {
  /** Blocks that it leaves out while they hold only defaults. */
  unlessDefault: readonly string[];
  /** Blocks that it stores for a clone too. */
  always: readonly string[];
  /** Attributes that it does not read on a clone while the state has their default. */
  quiet: readonly string[];
}

const TELMATE_ALWAYS_SET = ['cpu', 'memory'];

/** Completes what was read, and takes out what the provider would not store for this HCL. */
export function asStored(reading: Reading, read: JsonObject, { unlessDefault, always, quiet }: Visibility): JsonObject {
  const { schema, fields, declared, prior, isClone, fromTelmate } = reading;
  const [stored, usual] = [complete(schema, fields, read), complete(schema, fields, {})];
  for (const [type, nested] of schema.blocks) {
    if (type === 'clone' || declares(reading, type)) continue;
    const isRead = !isClone || always.includes(type) || (fromTelmate && TELMATE_ALWAYS_SET.includes(type));
    const isUsual = (block: JsonObject): boolean =>
      isEquivalent(complete(nested, fields, { uuid: block.uuid }, `${type}.`), block);
    if (!isRead || (unlessDefault.includes(type) && blocksIn(stored[type]).every(isUsual))) stored[type] = [];
  }
  for (const name of isClone && !fromTelmate ? quiet : []) {
    const written = declared ? declared.value(name) : prior[name];
    if (written === null || isEquivalent(written, usual[name])) stored[name] = usual[name];
  }
  return stored;
}

const BOOLEANS = new Map<Json, boolean>([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

/** A value as Terraform converts it to a schema's type, or nothing if it refuses to. */
function convertTo(type: Json, value: Json): Json | undefined {
  if (value === null || typeof value === type) return value;
  if (Array.isArray(type)) {
    const [kind, element = 'dynamic'] = type;
    if (kind !== 'list' && kind !== 'set') return value;
    const elements = Array.isArray(value) ? value.map((item) => convertTo(element, item)) : [undefined];
    return elements.every((item) => item !== undefined) ? elements : undefined;
  }
  if (type === 'dynamic') return value;
  if (typeof value === 'object') return undefined;
  if (type === 'string') return String(value);
  if (type === 'bool') return typeof value === 'boolean' ? value : BOOLEANS.get(value);
  return typeof value !== 'boolean' && /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(String(value)) ? Number(value) : undefined;
}

/** Whether two sets of attributes have the same keys and differ only in how they spell "unset". */
function isEquivalent(first: Json | undefined, second: Json | undefined): boolean {
  if (first === second) return true;
  if (first === undefined || second === undefined) return false;
  if (first === null || second === null) return isZero(first) && isZero(second);
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length && first.every((item, at) => isEquivalent(item, second[at]));
  }
  if (!isJsonObject(first) || !isJsonObject(second)) return false;
  const names = Object.keys(first);
  return names.length === Object.keys(second).length && names.every((name) => isEquivalent(first[name], second[name]));
}
