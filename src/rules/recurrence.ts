import { comesBack } from '../providers/next-plan.ts';
import type { Line } from '../terraform/changed-line.ts';
import type { ProviderChange } from './change.ts';
import { pathsOf } from './lines.ts';
import { say, type Phrase } from './phrase.ts';

/** What ends lines whose two sides mean the same: one apply, or only an edit. */
export function helpForRespelled(change: ProviderChange, lines: readonly Line[]): Phrase {
  const answers = change.action === 'update' ? lines.map((line) => comesBack(change.prediction, line)) : [undefined];
  const returning = lines.filter((_, at) => answers[at]);
  if (returning.length > 0)
    return say`Write the old value of ${pathsOf(change, returning)}. Otherwise the diff is back after every {apply}.`;
  return answers.includes(undefined)
    ? say`If the diff is back after one {apply}, write the old values.`
    : say`{Apply} once, at a time when the guest may restart, and these lines are gone. Or write the old values.`;
}
