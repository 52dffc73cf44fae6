import type { JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setSetting } from '../../pve/settings.ts';
import { scalarIn, textIn } from './values.ts';

/** Attributes that describe one thing between them, such as the spellings of the CPU. A part can be read alone. */
export interface Part {
  attributes: readonly string[];
  read(values: JsonObject, guest: Guest): void;
}

/** An attribute that holds one of PVE's keys as it is. */
export function plainSetting(attribute: string, key = attribute): Part {
  return { attributes: [attribute], read: (values, guest) => setSetting(guest, key, scalarIn(values[attribute])) };
}

/** Older releases leave `vmid` unset, and have the number only in the resource's id: `pve1/qemu/100`. */
export function vmidOf(values: JsonObject): number | undefined {
  return Number(values.vmid || /\/(\d+)$/.exec(textIn(values.id) ?? '')?.[1]) || undefined;
}

/** A guest stays on its node if `target_nodes` allows that one. */
function nodeOf(values: JsonObject): string | undefined {
  const current = textIn(values.current_node) ?? textIn(values.id)?.split('/')[0];
  const allowed = Array.isArray(values.target_nodes) ? values.target_nodes : [];
  return (
    textIn(values.target_node) ??
    (allowed.length === 0 || allowed.includes(current ?? '') ? current : textIn(allowed[0]))
  );
}

/** What PVE keeps outside a guest's configuration. VMs and containers spell it alike. */
export const PLACEMENT: readonly Part[] = [
  {
    attributes: ['id', 'vmid'],
    read(values, guest) {
      guest.vmid = vmidOf(values);
    },
  },
  {
    attributes: ['target_node', 'target_nodes', 'current_node'],
    read(values, guest) {
      guest.node = nodeOf(values);
    },
  },
  {
    attributes: ['pool'],
    read(values, guest) {
      guest.pool = textIn(values.pool);
    },
  },
  {
    attributes: ['hastate', 'hagroup'],
    read(values, guest) {
      const state = textIn(values.hastate);
      if (state) guest.ha = { state, group: textIn(values.hagroup) };
    },
  },
];
