// The part of the rules' contract that is promised to users. The built-in rules' types extend these.
import type { DriveKind } from '../pve/guest.ts';
import type { Line } from '../terraform/changed-line.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { JsonObject } from '../util/json.ts';

/** By the names of Proxmox VE (PVE), as text: `{ backup: '1' }`. A value that is not known is null. */
export type GuestValues = Readonly<Record<string, string | null | undefined>>;

export interface PredictedDrive {
  /** `scsi0`, `efidisk0`, `rootfs`, `mp1`. */
  readonly slot: string;
  readonly kind: DriveKind;
  readonly storage: string | null | undefined;
  readonly bytes: number | undefined;
  readonly options: GuestValues;
  /** The block that describes it, for a finding's `path`. */
  readonly path: AttributePath | undefined;
}

export interface PredictedNic {
  /** `net0`. */
  readonly slot: string;
  readonly model: string | null | undefined;
  readonly options: GuestValues;
  readonly path: AttributePath | undefined;
}

/** A VM or container after the apply, in PVE's words, whichever provider and release describes it. */
export interface PredictedGuest {
  readonly kind: 'vm' | 'container';
  /** Every key of `qm config` or `pct config` that is no drive and no NIC, and its node, pool, power state and HA. */
  readonly settings: GuestValues;
  readonly tags: readonly string[];
  readonly drives: readonly PredictedDrive[];
  readonly nics: readonly PredictedNic[];
  /** The input does not show all of the guest. What is missing may still be there, and no default is filled in. */
  readonly isPartial: boolean;
}

/** One resource's change in a plan. */
export interface PlannedResource {
  readonly type: string;
  readonly action: string;
  readonly resource: { readonly address: string };
  /** Empty where the plan has no such side. */
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** Only an update or a replacement has lines. */
  readonly lines: readonly Line[];
  /** The plan leaves unchanged values out, as plan text does. An absent attribute is then not an unset one. */
  readonly isPartial: boolean;
  /** Set for a VM or container that tfpx models, unless it is destroyed or forgotten. */
  readonly guest: PredictedGuest | undefined;
  /** The lines at or under a path. */
  linesAt(...path: AttributePath): readonly Line[];
  /** Whether the new value at `path`, or a collection around it, is not known until apply. */
  isUnknown(path: AttributePath): boolean;
  /** A value as a message may print it: quoted, and masked if it is secret or long. */
  show(side: 'before' | 'after', path: AttributePath): string;
}

/** One instance of a resource as its HCL describes it. */
export interface WrittenResource {
  readonly type: string;
  readonly address: string;
  /**
   * What the HCL sets, shaped like a plan's `after`: blocks are lists of objects, in the order written, and `"1"` is `1`
   * where a Proxmox schema wants a number. No default is filled in. What is unknown or null is left out, or null in a list.
   */
  readonly values: JsonObject;
  /** Set for a VM or container that tfpx models: what creating it makes. */
  readonly guest: PredictedGuest | undefined;
  /** Whether the value at `path`, or anything in it, is unknown. A rule then says nothing that rests on it. */
  isUnknown(...path: AttributePath): boolean;
  /** Whether the HCL is known to leave `path` out, or to set it to null. */
  isUnset(...path: AttributePath): boolean;
  /** Whether `ignore_changes` covers `path`. A step that is an index may be left out of an entry. */
  isIgnored(...path: AttributePath): boolean;
  /** A value as a message may print it: quoted, shortened, and masked if it is secret. */
  show(...path: AttributePath): string;
}

export interface OwnClaim {
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  help: string;
  /** Where the finding points. By default, the path that its lines share, or else the resource. */
  path?: AttributePath;
  /** In a plan: the lines that get the verdict. A claim on an empty list is dropped. */
  lines?: readonly Line[];
}

export interface OwnReporter {
  noise(claim: OwnClaim): void;
  real(claim: OwnClaim): void;
  hazard(claim: OwnClaim): void;
}

export const OWN_ACTIONS = ['create', 'update', 'replace', 'delete', 'forget', 'no-op'] as const;

export interface OwnRule {
  /** `<team>/<name>`, in lower case. */
  id: string;
  /** One sentence, for `tfpx rules` and SARIF. */
  summary: string;
  /** What `tfpx explain` prints below the summary. */
  docs?: string;
  /** Resource types. By default, all. */
  types?: readonly string[];
  /** For `checkPlan`. By default, `update` and `replace`. */
  actions?: readonly (typeof OWN_ACTIONS)[number][];
  checkPlan?(change: PlannedResource, report: OwnReporter): void;
  checkConfig?(resource: WrittenResource, report: OwnReporter): void;
}

/** The default export of a file that `"plugins"` names. */
export interface Plugin {
  rules: readonly OwnRule[];
}
