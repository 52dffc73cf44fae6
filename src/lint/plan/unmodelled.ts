import { isKnownPath } from '../../providers/known-paths.ts';
import { CLONED_VM_TYPES, guestKindOf, isModelledGuest } from '../../providers/resource-types.ts';
import { listOf } from '../../rules/wording.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { formatPath } from '../../util/attribute-path.ts';

/** The part of a guest's change that tfpx has no model of. It is never noise, and never without impact. */
export interface Unmodelled {
  lines: ReadonlySet<Line>;
  caveats: string[];
}

const NOTHING: Unmodelled = { lines: new Set(), caveats: [] };
const HARM = 'may restart the guest, lose a disk or fail, with no finding here.';

export function unmodelledIn(resource: ResourceChange, lines: readonly Line[]): Unmodelled {
  const { type, action, before, after, spellPath = formatPath } = resource;
  if (!after || action === 'no-op' || !guestKindOf(type, before ?? after)) return NOTHING;
  if (!isModelledGuest(type)) {
    const gap = CLONED_VM_TYPES.includes(type) ? `models only the disks of ${type}` : `does not model the type ${type}`;
    return { lines: new Set(lines), caveats: [`tfpx ${gap}. What it does not model ${HARM}`] };
  }
  const unknown = lines.filter(({ path }) => !isKnownPath(type, path));
  if (unknown.length === 0) return NOTHING;
  const paths = listOf(unknown.map(({ path }) => spellPath(path)));
  return { lines: new Set(unknown), caveats: [`tfpx does not model ${paths}. A change there ${HARM}`] };
}
