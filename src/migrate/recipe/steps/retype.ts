import { lengthOf } from '../paths.ts';
import { Formula } from '../formula.ts';
import type { RecipeStep } from '../recipe.ts';
import { changeStep } from './change.ts';
import { dynamicStep } from './dynamic.ts';

const ID = 'recipe/retype';
const PRIMITIVES = ['string', 'number', 'bool'];

export const TYPES = [
  ...PRIMITIVES,
  ...['list', 'set', 'map'].flatMap((kind) => PRIMITIVES.map((element) => `${kind}(${element})`)),
  'dynamic',
];

/** `list(string)` as `list` and `string`. A primitive has no kind. */
function split(type: string): { kind?: string; element: string } {
  const [first = '', second] = type.match(/\w+/g) ?? [];
  return second === undefined ? { element: first } : { kind: first, element: second };
}

/** Nothing if there is no one way between the two types. */
export function retypeStep(path: string[], from: string, to: string): RecipeStep | undefined {
  const [old, next] = [split(from), split(to)];
  if (from === to || from === 'dynamic') return undefined;
  if (to === 'dynamic') return old.kind === 'set' ? undefined : dynamicStep(ID, path, old.element, old.kind);
  const unsetsEmpty = from === 'string';
  if (!old.kind && !next.kind) {
    const converted = new Formula(`to${to}(value)`);
    const isPossible = from === 'string' || to === 'string';
    return isPossible
      ? changeStep(ID, path, { to: converted, back: new Formula(`to${from}(value)`), isImplicit: true, unsetsEmpty })
      : undefined;
  }
  if (old.element !== next.element || old.kind === 'map' || next.kind === 'map' || (old.kind && next.kind))
    return undefined;
  const when = new Formula(`value != null && ${next.kind ? '' : '!'}can(tostring(value))`);
  const [wrap, unwrap] = [new Formula(next.kind ? '[value]' : `to${old.kind}(value[*])`), new Formula('one(value)')];
  if (next.kind) return changeStep(ID, path, { to: wrap, back: unwrap, when, isOfType: true, unsetsEmpty });
  return {
    ...changeStep(ID, path, { to: unwrap, back: wrap, when, isOfType: true }),
    move: (at) => at.slice(0, lengthOf(path, at)),
  };
}
