import { setAttribute } from '../../../hcl/edit/body.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import { nameOf } from '../../../hcl/walk.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import type { Json } from '../../../util/json.ts';
import { placeOf } from '../paths.ts';
import type { RecipeStep } from '../recipe.ts';

/** Gives a value to an attribute that has none. */
export function defaultStep(path: string[], value: Json): RecipeStep {
  const { parent, name } = placeOf(path);
  return {
    id: 'recipe/default',
    path,
    parent,
    inState: (holder) => ((valueAt(holder, [name]) ?? null) === null ? { ...holder, [name]: value } : holder),
    inHcl({ body }) {
      const written = body.items.find((item) => nameOf(item) === name);
      if (!written || (written.kind === 'attribute' && written.text === 'null'))
        setAttribute(body, name, literalText(value));
    },
  };
}
