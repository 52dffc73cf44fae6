import { comesBack } from '../providers/next-plan.ts';
import type { Line } from '../terraform/changed-line.ts';
import { isPredicted, type Change, type ProviderChange } from './change.ts';
import { goesWithRealChange, isLeftOut, pathsOf } from './lines.ts';
import { advise, oldValues } from './old-values.ts';
import { say, spell, type Dialect, type Phrase } from './phrase.ts';
import type { Advice } from './rule.ts';

const SEE_TO_HAZARD = say`Nothing for these lines. See to the hazard first, and do not {apply} for their sake.`;

/** `sentence` gets the edit that ends some lines. */
function withEdit(change: Change, lines: readonly Line[], sentence: (edit: Phrase) => Phrase): Advice {
  if (lines.some(({ before }) => before !== null && before !== ''))
    return advise(oldValues(change, lines), (values) => sentence(`write ${values}`));
  const paths = pathsOf(change, lines);
  const edit = lines.every(({ path }) => isLeftOut(change, path))
    ? say`add ${paths} to {ignore_changes}`
    : say`leave ${paths} out or, if it is a default, add it to {ignore_changes}`;
  return { help: sentence(edit) };
}

/** For lines that one apply ends. `once` advises that apply, and is said only if it does nothing to the guest. */
export function applyIfHarmless(change: Change, lines: readonly Line[], once: Phrase): Advice {
  if (change.action !== 'update') return { help: SEE_TO_HAZARD };
  if (!isPredicted(change) || change.prediction.impact === 'none') return { help: once };
  const { impact, idle } = change.prediction;
  if (impact === 'fail' || impact === 'loss') return { help: SEE_TO_HAZARD };
  if (change.lines.some((line) => !line.unknown && !idle.has(line)))
    return { help: say`Nothing for these lines: the next {apply} stores them. Judge it by its other changes.` };
  const harm = impact === 'restart' ? 'restarts the guest' : 'may change the guest';
  return withEdit(change, lines, (edit) => say`An {apply} for these lines ${harm}. To do without it, ${edit}.`);
}

/** What ends lines whose two sides mean the same: one apply, or only an edit. */
export function adviceForRespelled(change: ProviderChange, all: readonly Line[]): Advice {
  // A replacement plans every value anew. A line that forces it is for core/cosmetic-replacement.
  if (change.action !== 'update') return { help: SEE_TO_HAZARD };
  const lines = all.filter((line) => !goesWithRealChange(change, line));
  if (lines.length === 0) return { help: 'Nothing for these lines. They come and go with the rest of their block.' };
  const answers = lines.map((line) => comesBack(change.prediction, line));
  const lasting = lines.filter((_, at) => answers[at] !== false);
  if (lasting.length === 0) return applyIfHarmless(change, lines, say`{Apply} once, and these lines are gone.`);
  const fate = answers.includes(true) ? say`is back after every {apply}` : say`may be back after an {apply}`;
  return withEdit(change, lines, (edit) => say`The diff ${fate}. To end it, ${edit}.`);
}

/** Every rule that advises an apply as the cure says one of these. */
const ONE_APPLY = [say`{Apply} once`, say`the next {apply} stores`];

export function advisesOneApply(help: string, dialect: Dialect): boolean {
  return ONE_APPLY.some((words) => help.includes(spell(words, dialect)));
}

/** What ends noise that an apply has not ended. */
export function adviceForReturned(change: Change, lines: readonly Line[]): Advice {
  const known = lines.filter(({ unknown }) => !unknown);
  return known.length > 0
    ? withEdit(change, known, (edit) => say`Another {apply} will not end it. Instead, ${edit}.`)
    : { help: say`Another {apply} will not end it. Report it to the provider.` };
}
