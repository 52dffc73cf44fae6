import type { AttributePath } from '../util/attribute-path.ts';
import type { JsonObject } from '../util/json.ts';
import type { Location } from '../util/location.ts';

/** How Pulumi's JSON writes a value of any type that is not known yet. */
export const UNKNOWN_OUTPUT = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
export const SECRET = '[secret]';
/** Stands for the new side of a secret that changes, which Pulumi writes just like the old one. */
export const NEW_SECRET = '[new secret]';

/** What a preview says of one resource, in Pulumi's words, whatever form the preview came in. */
export interface Step {
  urn: string;
  type: string;
  op: string;
  id?: string;
  /** The reference to the provider: its URN and id. */
  provider?: string;
  before: JsonObject | null;
  after: JsonObject | null;
  replacePaths: AttributePath[];
  createsFirst?: boolean;
  /** `retainOnDelete`: deleting it only takes it out of the stack. */
  retained?: boolean;
  /** Values that differ in a way that is not shown. */
  inexact: AttributePath[];
  /** Objects and lists of which `--diff` shows only what changes. */
  partial: AttributePath[];
  /** The program's own inputs, with what the bridge filled in. Text has none. */
  inputs?: { written: string[]; defaulted: string[] };
  location?: Location;
}

export interface Preview {
  steps: Step[];
  /** The summary's number of resources for each operation, if the preview got that far. */
  counts?: Map<string, number>;
  errored: boolean;
}

/** The operations that change no resource. */
export const PASSIVE = /^(?:same|read|read-replacement|refresh|discard|discard-replaced|remove-pending-replace|diff)$/;
/** Listed only with `--show-replacement-steps`. */
export const PART_OF_REPLACEMENT = /^(?:create-replacement|delete-replaced)$/;

/** Whether every step that the summary counts is there. */
export function isWhole({ steps, counts }: Preview): boolean {
  const found = (op: string): number => new Set(steps.filter((step) => step.op === op).map(({ urn }) => urn)).size;
  const isListed = ([op, count]: [string, number]): boolean =>
    PASSIVE.test(op) || PART_OF_REPLACEMENT.test(op) || found(op) >= count;
  return counts !== undefined && [...counts].every(isListed);
}
