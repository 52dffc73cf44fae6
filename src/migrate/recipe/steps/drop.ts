import { remove } from '../../../hcl/edit/body.ts';
import { nameOf } from '../../../hcl/walk.ts';
import { lengthOf, placeOf, without } from '../paths.ts';
import type { RecipeStep } from '../recipe.ts';

export function dropStep(path: string[]): RecipeStep {
  const { parent, name, dotted } = placeOf(path);
  return {
    id: 'recipe/drop',
    path,
    parent,
    inState: (holder) => without(holder, name),
    inHcl({ body }) {
      for (const item of body.items.filter((each) => nameOf(each) === name)) remove(body, item);
    },
    move: (at) => (lengthOf(path, at) === undefined ? at : undefined),
    reading: { refusal: `The recipe drops ${dotted}. Take the value from elsewhere, and migrate again.` },
  };
}
