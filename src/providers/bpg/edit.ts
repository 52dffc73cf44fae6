import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import type { Release } from '../releases.ts';
import { blockIn } from './values.ts';

/** A planned change to one guest, as the provider's Update sees it. */
export interface Edit {
  kind: Guest['kind'];
  release: Release;
  vmid: number | undefined;
  before: JsonObject;
  after: JsonObject;
  facts: GuestFacts | undefined;
  importing: boolean;
  /** Plan text leaves unchanged values out, so one that is missing need not be unset. */
  hidesValues: boolean;
  /** The VM may have declared disks beside those in `before` and `after`. */
  hidesDisks: boolean;
  /** The top-level attributes for which `changes` holds. */
  attributes: string[];
  /** The SDK's `HasChange`, to which null equals 0, false and "". */
  changes(name: string, ...inner: AttributePath): boolean;
  /** Whether a new value at, under or around the path is unknown until apply, or is not shown. */
  isUncertain(...path: AttributePath): boolean;
}

/** Works something out once for each edit, however many rules ask. */
export function oncePerEdit<Result>(work: (edit: Edit) => Result): (edit: Edit) => Result {
  let last: { edit: Edit; result: Result } | undefined;
  return (edit) => {
    if (last?.edit !== edit) last = { edit, result: work(edit) };
    return last.result;
  };
}

export function isClone({ after }: Pick<Edit, 'after'>): boolean {
  return blockIn(after.clone) !== undefined;
}

export function isProtected({ before, facts }: Edit): boolean {
  return before.protection === true || (facts?.settings.has('protection') ?? false);
}
