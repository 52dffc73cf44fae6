import type { Message } from '../engine/report.ts';
import type { RecipeStep } from './recipe.ts';

export const TYPE_RULE = 'recipe/type';
export const PROVIDER_RULE = 'recipe/provider';
export const UNSETTLED = 'core/unsettled';

export function secondRun({ path }: RecipeStep): [rule: string, message: Message] {
  const dotted = path.join('.');
  return [
    'recipe/second-run',
    {
      message: `A second run of the recipe would change ${dotted} again, since its new form cannot be told from the old one.`,
      help: 'Give a change step a "when" that only old values meet, or rename the attribute after it. No step may give a name that an earlier one takes.',
      path: dotted,
    },
  ];
}
