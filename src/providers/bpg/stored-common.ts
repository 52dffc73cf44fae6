import { isDeepStrictEqual } from 'node:util';
import type { Options } from '../../pve/guest.ts';
import { blockIn, blocksIn, stringsIn, type Json, type JsonObject } from '../../util/json.ts';
import { oncePer, oncePerValue } from '../../util/memo.ts';
import type { Fields } from '../fields.ts';
import { fromText, type Refresh } from '../refresh.ts';
import type { BlockSchema } from '../schema.ts';
import { isClone } from './read.ts';

/** Telmate's defaults overrode a template's settings, and bpg's do not. So the HCL must now say them. */
export const isFromTelmate = ({ source }: Refresh): boolean => source.provider === 'telmate';

/** From 0 to the highest of some numbers, gaps included. */
export const upToLast = (numbers: number[]): number[] => [...Array(Math.max(-1, ...numbers) + 1).keys()];

/** Whether the state will have a block before its first refresh. With no HCL, a guest from Telmate gets every block. */
export function declares(refresh: Refresh, ...path: string[]): boolean {
  const { declared, prior } = refresh;
  if (!declared)
    return isFromTelmate(refresh) || !!path.reduce<JsonObject | undefined>((at, type) => blockIn(at?.[type]), prior);
  const parent = declared.child(...path.slice(0, -1));
  return parent !== undefined && parent.children(path.at(-1) ?? '')?.length !== 0;
}

/** The deprecated `server` stays in use for as long as the HCL has it. */
export function dnsFor({ declared }: Pick<Refresh, 'declared'>, prior: JsonObject, dns: JsonObject): JsonObject {
  const site = declared?.child('initialization', 'dns');
  const usesOld = declared ? site?.has('server') : blockIn(blockIn(prior.initialization)?.dns)?.server;
  const servers = stringsIn(dns.servers).join(' ') || dns.server;
  if (typeof servers !== 'string' || servers === '') return dns;
  return usesOld ? { ...dns, server: servers, servers: [] } : { ...dns, server: '', servers: servers.split(' ') };
}

/** Completes an `initialization` block from the options of each `ipconfigN`, or of a container's NICs. */
export function initialization(refresh: Refresh, read: JsonObject, addresses: Options[]): JsonObject {
  const family = (address?: string, gateway?: string): JsonObject[] =>
    (address ?? gateway) === undefined ? [] : [{ address, gateway }];
  const block: JsonObject = {
    ...read,
    dns: blocksIn(read.dns).map((dns) => ('server' in dns ? dnsFor(refresh, refresh.prior, dns) : dns)),
    ip_config: addresses.map(({ ip, gw, ip6, gw6 }) => ({ ipv4: family(ip, gw), ipv6: family(ip6, gw6) })),
  };
  // A container's account is never read, so it stays as it was.
  for (const type of ['dns', 'ip_config', ...(refresh.guest.kind === 'vm' ? ['user_account'] : [])])
    if (isClone(refresh.prior) && !declares(refresh, 'initialization', type)) block[type] = [];
  return block;
}

/** What `complete` needs to know of an attribute or a block. */
interface Member {
  type: Json | undefined;
  nested: BlockSchema | undefined;
  /** For the names inside a block. */
  prefix: string;
  usual: Json;
}

const membersOf = oncePer((fields: Fields) =>
  oncePer(({ attributes, blocks }: BlockSchema) =>
    oncePerValue((prefix: string): Map<string, Member> => {
      const memberOf = (name: string): Member => ({
        type: attributes.get(name)?.type,
        nested: blocks.get(name),
        prefix: `${prefix}${name}.`,
        usual: fields.defaultAt(prefix + name) ?? '',
      });
      return new Map([...attributes.keys(), ...blocks.keys()].map((name) => [name, memberOf(name)]));
    }),
  ),
);

/** Gives what is missing its default, and text the schema's type. The order of `values` stays. */
export function complete(schema: BlockSchema, fields: Fields, values: JsonObject, above = ''): JsonObject {
  const members = membersOf(fields)(schema)(above);
  const result: JsonObject = {};
  function fill({ type, nested, prefix, usual }: Member, name: string): void {
    const value = values[name] ?? usual;
    if (nested) result[name] = blocksIn(value).map((block) => complete(nested, fields, block, prefix));
    else result[name] = typeof value === 'object' || typeof value === type ? value : fromText(type, String(value));
  }
  for (const name in values) {
    const member = members.get(name);
    if (member) fill(member, name);
  }
  members.forEach((member, name) => name in values || fill(member, name));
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
export function asStored(refresh: Refresh, read: JsonObject, { unlessDefault, always, quiet }: Visibility): JsonObject {
  const { guest, schema, fields, declared, prior } = refresh;
  const [cloned, fromTelmate] = [isClone(prior), isFromTelmate(refresh)];
  const started =
    refresh.text('template') === '1' && !refresh.isFirst ? refresh.kept('started') : (guest.running ?? prior.started);
  const stored = complete(schema, fields, { ...read, id: guest.vmid ?? prior.id, vm_id: guest.vmid, started });
  for (const [type, nested] of schema.blocks) {
    if (type === 'clone' || declares(refresh, type)) continue;
    const isRead = !cloned || always.includes(type) || (fromTelmate && TELMATE_ALWAYS_SET.includes(type));
    const isUsual = (block: JsonObject): boolean =>
      isDeepStrictEqual(complete(nested, fields, { uuid: block.uuid }, `${type}.`), block);
    if (!isRead || (unlessDefault.includes(type) && blocksIn(stored[type]).every(isUsual))) stored[type] = [];
  }
  if (!cloned || fromTelmate) return stored;
  const usual = complete(schema, fields, {});
  for (const name of quiet) {
    const written = declared ? declared.value(name) : prior[name];
    if (name in usual && (written === null || isDeepStrictEqual(written, usual[name]))) stored[name] = usual[name];
  }
  return stored;
}
