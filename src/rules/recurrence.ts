import { comesBack } from '../providers/next-plan.ts';
import type { Line } from '../terraform/changed-line.ts';
import { isPredicted, type Change, type ProviderChange } from './change.ts';
import { oldValues, pathsOf } from './lines.ts';
import { say, spell, type Dialect, type Phrase } from './phrase.ts';

/** Advice to apply, unless the rest of the change makes that harmful. */
export function unlessHarmful(change: Change, advice: Phrase): Phrase {
  const isHarmful = change.action !== 'update' || (isPredicted(change) && /fail|loss/.test(change.prediction.impact));
  return isHarmful ? say`Nothing for these lines. See to the hazard first, and do not {apply} for their sake.` : advice;
}

function editFor(change: Change, lines: readonly Line[]): Phrase {
  const isNew = lines.every(({ before }) => before === null || before === '');
  return isNew
    ? say`leave ${pathsOf(change, lines)} out or, if it is a default, add it to {ignore_changes}`
    : `write ${oldValues(change, lines)}`;
}

/** What ends lines whose two sides mean the same: one apply, or only an edit. */
export function helpForRespelled(change: ProviderChange, lines: readonly Line[]): Phrase {
  const answers = change.action === 'update' ? lines.map((line) => comesBack(change.prediction, line)) : [undefined];
  const returning = lines.filter((_, at) => answers[at]);
  if (returning.length > 0) return say`The diff is back after every {apply}. To end it, ${editFor(change, returning)}.`;
  const edit = say`The diff may be back after an {apply}. To end it, ${editFor(change, lines)}.`;
  const once = say`{Apply} once, at a time when the guest may restart, and these lines are gone.`;
  return answers.includes(undefined) ? edit : unlessHarmful(change, once);
}

/** Every rule that advises an apply as the cure says one of these. */
const ONE_APPLY = [say`{Apply} once`, say`the next {apply} stores`];

export function advisesOneApply(help: string, dialect: Dialect): boolean {
  return ONE_APPLY.some((words) => help.includes(spell(words, dialect)));
}

/** What ends noise that an apply has not ended. */
export function helpForReturned(change: Change, lines: readonly Line[]): Phrase {
  const known = lines.filter(({ unknown }) => !unknown);
  return known.length > 0
    ? say`Another {apply} will not end it. Instead, ${editFor(change, known)}.`
    : say`Another {apply} will not end it. Report it to the provider.`;
}
