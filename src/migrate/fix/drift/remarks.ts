import { isDeepStrictEqual } from 'node:util';
import { attributeOf } from '../../../hcl/edit/body.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import { readGuest } from '../../../providers/index.ts';
import { listOf } from '../../../rules/wording.ts';
import { dottedPath, formatPath } from '../../../util/attribute-path.ts';
import { isZero } from '../../../util/json.ts';
import { limitsReached } from '../../bpg/steps/limits.ts';
import { isImported } from '../../engine/imported.ts';
import { isMisread, misreadSettings } from './misread.ts';
import type { DriftedValue } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Difference } from '../differences.ts';
import { review } from '../review.ts';
import { shownSide, subjectOf } from '../shown.ts';
import { isTaken } from './choose.ts';
import type { Drifted } from './take.ts';

export function valuesTaken({ site: { instance }, choices }: Drifted): DriftedValue[] {
  return [...choices].flatMap(([difference, cause]) => {
    if (!isTaken(cause)) return [];
    const [before, after] = [shownSide(difference, 'hcl', instance), shownSide(difference, 'guest', instance)];
    return { ...subjectOf(instance), path: formatPath(difference.path), cause, before, after };
  });
}

/** The state now has the guest's values, so one that the HCL did not take would pass for the user's own edit. */
export function refuseWhatStays(resource: ResourceDraft, { site, choices, state }: Drifted): void {
  const left = [...choices].filter(([, choice]) => !isTaken(choice)).map(([difference]) => difference);
  // A block that came or went has moved the later ones.
  const isLeft = (now: Difference): boolean =>
    left.some(
      ({ path, hcl, isBlock }) =>
        dottedPath(path) === dottedPath(now.path) && (isBlock || isDeepStrictEqual(hcl, now.hcl)),
    );
  const { differences } = review(resource, site, state);
  const shifted = new Set(differences.filter(({ isShifted }) => isShifted).map(({ path }) => String(path[0])));
  if (shifted.size > 0) {
    resource.refuse({
      instance: site.instance,
      message: `An unapplied edit moves values among ${listOf([...shifted])}, so tfpx cannot tell them from drift.`,
      help: 'Undo that edit, run this again, and then make it anew. tfpx lint-plan tells what applying it does.',
    });
  }
  for (const difference of differences) {
    const { path, verdict, isOrder, isShifted } = difference;
    if (verdict === 'noise' || isOrder || isShifted || isLeft(difference)) continue;
    resource.refuse({
      instance: site.instance,
      path: formatPath(path),
      message: `tfpx found no edit that gives ${formatPath(path)} what the guest has.`,
      help: 'Write it as the guest has it, or undo the change in Proxmox. Then run this again.',
    });
  }
}

/** Says what stays in the plan, since an apply would put the HCL's value over the guest's. */
export function tellWhatIsLeft(resource: ResourceDraft, { site: { instance }, choices }: Drifted): void {
  for (const [difference, choice] of choices) {
    if (choice !== 'conflict' && choice !== 'unapplied') continue;
    const [path, name] = [formatPath(difference.path), String(difference.path.at(-1))];
    const show = (side: keyof Pick<Difference, 'hcl' | 'guest' | 'state'>): string => {
      if (difference.isBlock) return difference[side] ? 'one' : 'none';
      return literalText(shownSide(difference, side, instance)).replace(/\s*\n\s*/g, ' ');
    };
    const message =
      choice === 'conflict'
        ? `${path} was ${show('state')}, and has changed twice: to ${show('hcl')} in the HCL, and to ${show('guest')} in Proxmox.`
        : `${path}: the HCL has ${show('hcl')}, and the guest and the state have ${show('guest')}. That is an edit of yours, or drift that a refresh has put into the state.`;
    const edit = difference.isBlock ? 'delete the block' : `set it to ${show('guest')}`;
    resource.warn({
      ...{ instance, path, message, at: attributeOf(difference.site.body, name) ?? difference.site.declaration },
      help: `It was left as you wrote it, so the next apply changes the guest. To keep what the guest has, ${edit}.`,
    });
  }
}

/** Says what the guest has and its release cannot declare. */
export function tellLimits(resource: ResourceDraft, { site, choices, state }: Drifted): void {
  const { instance } = site;
  const { guest, recorded, source, stored } = instance;
  if (!guest) return;
  const isInPlan = [...choices.keys()].some((difference) => isMisread(difference, instance));
  for (const limit of isImported(instance) || isInPlan ? misreadSettings(instance, state) : [])
    resource[isImported(instance) ? 'refuse' : 'warn']({ instance, ...limit });
  if (source.provider === 'bpg') {
    const subject = { ignores: resource.ignores, instance, target: source };
    // A limit that the guest had reached before is in the way only of a device that comes or goes.
    const isRedrawn = isImported(instance) || [...choices].some(([{ isBlock }, choice]) => isBlock && isTaken(choice));
    const old = isRedrawn ? [] : limitsReached({ ...subject, guest: recorded ?? guest, stored: stored.attributes });
    for (const { message, help, onNode } of limitsReached({ ...subject, guest, stored: state }))
      if (!old.some((limit) => limit.message === message)) resource.refuse({ instance, message, help, onNode });
    return;
  }
  const held = readGuest(stored.address.type, state, source);
  const lists = ['disk', 'disks', 'mountpoint'].filter((name) => !isZero(state[name]));
  if (lists.length === 0 || lists.some((name) => resource.ignores([name]))) return;
  const unseen = [...guest.drives.values()].filter(({ slot, kind }) => kind === 'disk' && !held.drives.has(slot));
  if (unseen.length === 0) return;
  resource.warn({
    instance,
    message: `The provider does not read the volume on ${unseen.map(({ slot }) => slot).join(', ')}, so it was not declared.`,
    help: 'Check each plan with tfpx lint-plan --from-api. tfpx upgrade --to bpg declares every disk.',
  });
}
