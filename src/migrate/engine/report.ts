import type { Finding } from '../../lint/report.ts';
import { newerNotice, type Release } from '../../providers/releases.ts';
import type { Verdict } from '../../rules/verdict.ts';
import { groupBy } from '../../util/group.ts';
import type { Json } from '../../util/json.ts';
import { merged } from '../../util/merge.ts';

/** A blocker or a note. */
export interface Remark
  extends Omit<Finding, 'verdict' | 'plan'>, Pick<Message, 'onNode'>, Pick<MigratedResource, 'root'> {
  /** Set on a note that tells what can go wrong later. The others tell what was done. */
  warning?: true;
}

export interface MigratedResource {
  address: string;
  steps: string[];
  firstUpdateRestarts: boolean;
  /** Set only when several roots are migrated. */
  root?: string;
  /** Set only when its root has several workspaces. */
  workspace?: string;
}

/** What every migration command gives, and `--format json` prints. */
export interface MigrationReport {
  formatVersion: 1;
  status: 'ready' | 'written' | 'unchanged' | 'blocked';
  /** Null if nothing tells the release. */
  from: string | null;
  to: string;
  files: string[];
  resources: MigratedResource[];
  blockers: Remark[];
  notes: Remark[];
  next: string[];
  /** A shell script for the cluster's nodes that ends the blockers which have `onNode`. */
  script: string | null;
  /** For `git apply`, one for each downloaded module that needs edits and has no checkout. */
  patches?: { source: string; patch: string }[];
  /** Only from `fix --drift`. */
  drift?: DriftedValue[];
  /** Only from `fix`: each entry of `ignore_changes` in a guest's block. */
  ignored?: IgnoredEntry[];
}

/**
 * Why a value is taken into the HCL. It has `changed` in Proxmox, is `undeclared` so that an apply would remove it, is a
 * volume that is `larger` than the HCL says, or belongs to a guest that was `imported`.
 */
export type DriftCause = 'changed' | 'undeclared' | 'larger' | 'imported';

/** A value or a block of one guest. A side that has none is null, and secrets are masked. */
export interface DriftedValue extends Pick<MigratedResource, 'address' | 'root' | 'workspace'> {
  path: string;
  cause: DriftCause;
  /** What the HCL said, or else the provider's default. */
  before: Json;
  /** What the guest has. */
  after: Json;
}

export interface IgnoredEntry extends Pick<Remark, 'address' | 'location'> {
  /** `all` covers every argument. */
  path: string;
  /** Without a `needless` entry, no plan changes. One is `unknown` if tfpx sees nothing under it, but cannot see all. */
  status: 'needless' | 'hides' | 'unknown';
  /** Why it is `unknown`. */
  reason?: string;
  hides: HiddenValue[];
}

/** The line that a plan would have without the entry: from the guest's value `before` to the HCL's `after`. */
export interface HiddenValue extends Omit<DriftedValue, 'cause'> {
  verdict: Verdict;
}

/** What a step has to say. The engine adds the rule, the address and the place. */
export interface Message {
  message: string;
  help: string;
  path?: string;
  /** The commands that end a blocker, if that takes no more than to run them on the guest's node. */
  onNode?: { node: string | null; commands: string[] };
}

export interface Remarks {
  blockers: Remark[];
  notes: Remark[];
}

export function remarkOf(
  rule: string,
  { message, help, path, onNode }: Message,
  where: Partial<Pick<Remark, 'address' | 'location' | 'root'>> = {},
): Remark {
  const { address = null, location = null, root } = where;
  return {
    rule,
    ...(root && { root }),
    address,
    path: path ?? null,
    message,
    help,
    location,
    ...(onNode && { onNode }),
  };
}

export const asWarning = (remark: Remark): Remark => merged(remark, { warning: true } as const);

export const warningOf: typeof remarkOf = (...parts) => asWarning(remarkOf(...parts));

/** Module instances and workspaces share their HCL, and so would repeat what is said of it. */
export function withoutRepeats(remarks: Remark[]): Remark[] {
  // Most have no other of their rule at their address, and so need not be spelt out.
  const groups = groupBy(remarks, ({ rule, address }) => `${rule} ${address}`);
  const rivals = new Set([...groups.values()].filter(({ length }) => length > 1).flat());
  return [...new Map(remarks.map((remark) => [rivals.has(remark) ? JSON.stringify(remark) : remark, remark])).values()];
}

export function emptyReport(to: string): MigrationReport {
  return {
    formatVersion: 1,
    status: 'unchanged',
    from: null,
    to,
    files: [],
    resources: [],
    blockers: [],
    notes: [],
    next: [],
    script: null,
  };
}

export function newerReleaseNote(release: Release | undefined): Remark[] {
  const message = newerNotice(release);
  const help = 'Read its release notes, and the next plan, before you apply anything.';
  return message ? [warningOf('core/newer-release', { message, help })] : [];
}

export function backupNote(folder: string): Remark {
  return remarkOf('core/backup', { message: `The backup is in ${folder}.`, help: 'tfpx restore undoes this write.' });
}
