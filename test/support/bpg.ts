import { parseGuestConfig } from '../../src/pve/config-text.ts';
import { lintHcl } from './configs.ts';
import { entry, lintJson, planJson } from './made-plans.ts';

export const disk = (slot: string, number: number, rest: object = {}) => ({
  interface: slot,
  datastore_id: 'local-lvm',
  path_in_datastore: `vm-100-disk-${number}`,
  size: 10,
  ...rest,
});

export const cdrom = (file_id: string, rest: object = {}) => ({
  cdrom: [{ enabled: false, file_id, interface: 'ide2', ...rest }],
});

export const cloudInit = (rest: object = {}) => ({
  initialization: [{ datastore_id: 'local-lvm', interface: 'ide2', ...rest }],
});

export const ISO = 'local:iso/debian-12.iso';
export const CLONE = { clone: [{ vm_id: 9000 }] };

interface Options {
  version?: string;
  actions?: string;
  /** What `qm config` prints, by VM id. */
  facts?: Record<number, string>;
  after_unknown?: object;
  replace_paths?: unknown[][];
}

/** Lints a change of guest 100 from `before` to `before` with `edits` laid over it. */
const linterOf =
  (type: string) =>
  (before: object, edits: object, { version = '0.111.1', actions = 'update', facts, ...rest }: Options = {}) => {
    const old = { id: '100', started: true, ...before };
    const sides = { before: actions === 'create' ? null : old, after: { ...old, ...edits } };
    const guests = Object.entries(facts ?? {}).map(([vmid, text]) => [+vmid, parseGuestConfig(text)] as const);
    return lintJson(planJson([entry(`proxmox_virtual_environment_${type}.app`, actions, { ...sides, ...rest })]), {
      named: [{ source: 'bpg/proxmox', version }],
      facts: facts && new Map(guests),
    });
  };

export const lintVm = linterOf('vm');
export const lintContainer = linterOf('container');

/** Lints the body of one resource. `found` lists each finding of a bpg rule as its verdict and name. */
export async function lintBody(body: string, version = '0.111.1', { type = 'vm', state = undefined } = {}) {
  const hcl = `variable "open" {}\n\nresource "proxmox_virtual_environment_${type}" "app" {\nnode_name = "pve1"\n${body}\n}\n`;
  const { findings, fixed } = await lintHcl(hcl, `bpg@${version}`, { state });
  const own = findings.filter(({ rule }) => rule.startsWith('bpg/'));
  return { found: own.map(({ verdict, rule }) => `${verdict} ${rule.slice(4)}`), fixed, isUntouched: fixed === hcl };
}
