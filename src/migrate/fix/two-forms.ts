// An edit that moves a setting to its other form shows as one removed and one added. Neither stands alone.
import { attributeOf } from '../../hcl/edit/body.ts';
import { otherFormOf } from '../../providers/telmate/forms.ts';
import type { Site } from '../engine/site.ts';
import type { Judged } from './cause.ts';
import type { Difference } from './differences.ts';

const nameOf = ({ path }: Difference): string => String(path[0]);

const declares = (site: Site, name: string): boolean =>
  attributeOf(site.body, name) ? site.value(name) !== null : site.children(name)?.length !== 0;

/** Whether the HCL has the setting in its other form, so that this one cannot be written. */
export function isInOtherForm(difference: Difference): boolean {
  const { site, path } = difference;
  return (
    site.instance?.source.provider === 'telmate' &&
    site.path.length === 0 &&
    otherFormOf(String(path[0])).some((name) => declares(site, name))
  );
}

/** Where such a move also changes the guest, all of its lines are the user's edit. */
export function withMovesAsEdits(differences: Judged[]): Judged[] {
  for (const old of differences.filter(isInOtherForm)) {
    const names = otherFormOf(nameOf(old)).flatMap((name) => [name, ...otherFormOf(name)]);
    const move = differences.filter((each) => names.includes(nameOf(each)));
    if (move.every(({ verdict }) => verdict === 'noise')) continue;
    for (const each of move)
      Object.assign(each, { isShifted: true, isApplied: false }, each.verdict === 'noise' && { verdict: 'real' });
  }
  return differences;
}
