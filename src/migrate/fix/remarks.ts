import { formatPath } from '../../util/attribute-path.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { causeOf, type FixSettings, isTaken, type Judged } from './cause.ts';
import type { Settled } from './settle.ts';

const pathsOf = (differences: Judged[]): string => differences.map(({ path }) => formatPath(path)).join(', ');

/** Says of one guest what was ended, and what stays in its plan. */
export function tell(resource: ResourceDraft, { first, last }: Settled, settings: FixSettings): void {
  const { instance } = first.site;
  const taken = first.differences.filter((each) => isTaken(each, settings));
  const left = last.differences.filter((each) => isTaken(each, settings));
  const drift = last.differences.filter((each) => causeOf(each) === 'drift' && !left.includes(each));
  if (taken.length > 0)
    resource.note({
      instance,
      message: `The HCL now says what the guest has: ${pathsOf(taken)}.`,
      help: 'No guest is touched.',
    });
  if (left.length > 0)
    resource.refuse({
      instance,
      message: `No edit ends the diff of ${pathsOf(left)}.`,
      help: 'Add it to ignore_changes.',
    });
  if (drift.length > 0)
    resource.warn({
      instance,
      message: `Changed outside Terraform: ${pathsOf(drift)}.`,
      help: 'tfpx fix --drift takes that into the HCL.',
    });
}
