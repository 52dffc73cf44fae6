import type { Edit } from '../../../providers/bpg/edit.ts';
import { isWithin, valueAt } from '../../../util/attribute-path.ts';
import type { Line, ProviderChange } from '../../change.ts';
import { withHiddenValues } from './hidden-values.ts';

/** Whether the provider's SDK sees the line. To it null is 0, false or "", unless a block comes or goes with it. */
function isSeen({ before, after }: ProviderChange, line: Line): boolean {
  if (line.before || line.after || line.unknown || line.inexact || typeof line.path.at(-1) === 'number') return true;
  const block = line.path.slice(0, -1);
  return valueAt(before, block) === undefined || valueAt(after, block) === undefined;
}

const never = (): boolean => false;

function newEdit(change: ProviderChange): Edit {
  const seen = change.lines.filter((line) => isSeen(change, line));
  const uncertain = seen.filter(({ unknown, inexact, path }) => (unknown || inexact) && path.length > 0);
  const attributes: string[] = [];
  for (const { path } of seen) if (!attributes.includes(String(path[0]))) attributes.push(String(path[0]));
  const hidesValues = change.resource.hidden !== undefined;
  const { before, after, hidesDisks } = withHiddenValues(change);
  return {
    kind: change.guestKind ?? 'vm',
    release: change.release,
    vmid: change.vmid('before'),
    before,
    after,
    facts: change.facts,
    importing: change.resource.importing ?? false,
    hidesValues,
    hidesDisks,
    attributes,
    changes(name, ...inner) {
      if (!attributes.includes(name)) return false;
      if (inner.length === 0) return true;
      const path = [name, ...inner];
      return seen.some((line) => isWithin(line.path, path));
    },
    isUncertain:
      uncertain.length === 0
        ? never
        : (...path) => uncertain.some((line) => isWithin(line.path, path) || isWithin(path, line.path)),
  };
}

// All rules run on one change before any runs on the next, so one entry is enough and nothing piles up.
let last: { change: ProviderChange; edit: Edit } | undefined;

/** A change as the provider's Update sees it. */
export function editOf(change: ProviderChange): Edit {
  if (last?.change !== change) last = { change, edit: newEdit(change) };
  return last.edit;
}
