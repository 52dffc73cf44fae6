import { stringIn, type Json, type JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import type { Scalar } from '../../pve/options.ts';
import { setSetting } from '../../pve/settings.ts';
import { blockIn, blocksIn, scalarIn } from './values.ts';

/** How one top-level attribute or block type is read into a guest. */
export interface Section {
  /** The attributes inside that the model covers, dotted and without indexes. A plain attribute has one: ''. */
  fields: readonly string[];
  read(guest: Guest, value: Json | undefined, resource: JsonObject): void;
}

/** PVE's name for each of a block's attributes. */
export type Names = Readonly<Record<string, string>>;

export function renamed(block: JsonObject, names: Names): Record<string, Scalar> {
  const options: Record<string, Scalar> = {};
  for (const name in names) options[names[name] as string] = scalarIn(block[name]);
  return options;
}

export function plain(read: Section['read']): Section {
  return { fields: [''], read };
}

/** An attribute that is one key of PVE's configuration. */
export function setting(key: string): Section {
  return plain((guest, value) => setSetting(guest, key, scalarIn(value)));
}

/** A block whose attributes are a key each. The provider sends `unset` for those that are missing. */
export function settingsBlock(names: Names, unset: JsonObject = {}): Section {
  return {
    fields: Object.keys(names),
    read(guest, value) {
      const block = blockIn(value) ?? {};
      for (const name in names) setSetting(guest, names[name] as string, scalarIn(block[name] ?? unset[name]));
    },
  };
}

/** A block whose attributes are the options of one key. */
export function optionsBlock(key: string, names: Names): Section {
  return {
    fields: Object.keys(names),
    read(guest, value) {
      const block = blockIn(value);
      if (block) setSetting(guest, key, renamed(block, names));
    },
  };
}

/** As `optionsBlock`, for a device that `enabled = false` takes away. */
export function switchedBlock(key: string, names: Names): Section {
  return {
    fields: [...Object.keys(names), 'enabled'],
    read(guest, value) {
      const block = blockIn(value);
      if (block && block.enabled !== false) setSetting(guest, key, renamed(block, names));
    },
  };
}

/** Blocks that become `usb0`, `usb1` and so on, by position. */
export function numberedBlocks(prefix: string, names: Names): Section {
  return {
    fields: Object.keys(names),
    read(guest, value) {
      blocksIn(value).forEach((block, index) => setSetting(guest, prefix + index, renamed(block, names)));
    },
  };
}

/** Blocks that name their key in `device`. The provider sends `unset` for the attributes that are null. */
export function namedBlocks(prefix: string, names: Names, unset: JsonObject = {}): Section {
  return {
    fields: [...Object.keys(names), 'device'],
    read(guest, value) {
      blocksIn(value).forEach((block, index) => {
        const filled = { ...block };
        for (const name in unset) filled[name] ??= unset[name];
        setSetting(guest, stringIn(block.device) ?? prefix + index, renamed(filled, names));
      });
    },
  };
}

const STARTUP: Names = { order: 'order', up_delay: 'up', down_delay: 'down' };

/** What a VM and a container spell alike. */
export const COMMON_SECTIONS: Record<string, Section> = {
  description: setting('description'),
  hook_script_file_id: setting('hookscript'),
  node_name: plain((guest, value) => (guest.node = stringIn(value))),
  pool_id: plain((guest, value) => (guest.pool = stringIn(value) || undefined)),
  protection: setting('protection'),
  started: plain((guest, value) => (guest.running = typeof value === 'boolean' ? value : undefined)),
  startup: {
    fields: Object.keys(STARTUP),
    read(guest, value) {
      const options = Object.entries(renamed(blockIn(value) ?? {}, STARTUP));
      setSetting(guest, 'startup', Object.fromEntries(options.filter(([, number]) => number !== -1)));
    },
  },
  tags: setting('tags'),
  template: setting('template'),
};
