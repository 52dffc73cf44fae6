import { guestFromPve } from '../../src/pve/facts.ts';
import { lintHcl, stateWith } from './configs.ts';
import { entry, lintJson, planJson } from './made-plans.ts';

interface Options {
  container?: boolean;
  /** The guest facts: PVE's keys, by VM id. The guest that changes is 100. */
  guests?: Record<number, Record<string, string>>;
  /** What the API tells of that guest's high availability. */
  ha?: { state: string; group: string };
  /** Mirrors `after`. */
  unknown?: object;
  /** Makes the change a replacement that these paths force. */
  forcedBy?: (string | number)[][];
  actions?: string;
}

const typeOf = (container?: boolean) => (container ? 'proxmox_lxc' : 'proxmox_vm_qemu');

/** `3.0.1-rc6` may be written `rc6`, and `3.0.2-rc07` may be written `rc07`. */
const versionOf = (name: string) => name.replace(/^rc(?=0)/, '3.0.2-rc').replace(/^rc/, '3.0.1-rc');

function lint(release: string, actions: string, before: object | null, after: object, options: Options) {
  const { container, guests, unknown = {}, forcedBy, ha } = options;
  const change = { before, after, after_unknown: unknown, replace_paths: forcedBy };
  const facts =
    guests &&
    new Map(Object.entries(guests).map(([id, keys]) => [+id, { ...guestFromPve(keys), vmid: +id, ha, haEntry: ha }]));
  const named = [{ source: 'telmate/proxmox', version: versionOf(release) }];
  const result = lintJson(planJson([entry(`${typeOf(container)}.app`, actions, change)]), { named, facts });
  return { ...result, says: (rule: string) => result.finding(`telmate/${rule}`)?.verdict };
}

/** Lints an update of a guest that has the values of `before`, of which `edits` changes some. */
export function lintUpdate(release: string, before: object, edits: object, options: Options = {}) {
  const old = { id: `pve1/${options.container ? 'lxc' : 'qemu'}/100`, ...before };
  const actions = options.actions ?? (options.forcedBy ? 'delete,create' : 'update');
  return lint(release, actions, old, { ...old, ...edits }, options);
}

export const lintCreate = (release: string, values: object, options: Options = {}) =>
  lint(release, 'create', null, values, options);

/** Lints the body of one resource block, and keeps what one rule says. `var.unknown` has no value. */
export async function lintBlock(
  rule: string,
  release: string,
  body: string,
  { container, state }: { container?: boolean; state?: object } = {},
) {
  const hcl = `variable "unknown" {}\n\nresource "${typeOf(container)}" "app" {\n${body}\n}\n`;
  const { findings, fixed } = await lintHcl(hcl, `telmate@${versionOf(release)}`, {
    state: state && stateWith([typeOf(container), 'app', state]),
  });
  return {
    verdicts: findings.filter((finding) => finding.rule === `telmate/${rule}`).map(({ verdict }) => verdict),
    fixed,
  };
}

/** The verdicts of `lintBlock` for one rule. */
export const configVerdicts =
  (rule: string) =>
  async (release: string, body: string, options = {}) =>
    (await lintBlock(rule, release, body, options)).verdicts;

/** A `disks` tree from the contents of its slots: `tree({ scsi0: disk() })`. */
export function tree(slots: Record<string, object>) {
  const buses = {};
  for (const [slot, kinds] of Object.entries(slots)) (buses[slot.replace(/\d+$/, '')] ??= [{}])[0][slot] = [kinds];
  return { disks: [buses] };
}

const DISK = { storage: 'ceph', size: '20G', format: 'raw', backup: true, replicate: false };

export const disk = (values: object = {}) => ({ disk: [{ ...DISK, ...values }] });
export const cloudInit = (storage = 'ceph') => ({ cloudinit: [{ storage }] });
export const cdrom = (values: object = {}) => ({ cdrom: [{ iso: '', passthrough: false, ...values }] });

/** Entries of the 3.x `disk` list. */
export const listed = (slot: string, values: object = {}) => ({ slot, type: 'disk', ...DISK, ...values });
export const listedCloudInit = { slot: 'ide2', type: 'cloudinit', storage: 'ceph', backup: true };

/** A 2.x `disk` block, as read from PVE. */
export const oldDisk = (slot: number, values: object = {}) => ({
  type: 'scsi',
  slot,
  storage: 'ceph',
  size: '20G',
  cache: 'none',
  volume: `ceph:vm-100-disk-${slot}`,
  ...values,
});

export const nic = (id: number, values: object = {}) => ({
  id,
  model: 'virtio',
  bridge: 'vmbr0',
  macaddr: `bc:24:11:00:00:0${id}`,
  ...values,
});

export const mount = (slot: number, values: object = {}) => ({
  key: String(slot),
  slot,
  mp: `/srv/${slot}`,
  storage: 'ceph',
  size: '10G',
  backup: false,
  volume: `ceph:vm-100-disk-${slot + 1}`,
  ...values,
});

/** The keys of a VM that 3.x has updated before, so that an update sends nothing new. */
export const settled = (keys: Record<string, string> = {}) => ({ agent: '0', balloon: '0', ciupgrade: '0', ...keys });
