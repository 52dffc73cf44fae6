import { isDeepStrictEqual } from 'node:util';
import { attributeOf, blocksOf, insert, isDynamic, retype, take } from '../../../hcl/edit/body.ts';
import { DraftBlock, type DraftItem } from '../../../hcl/edit/draft.ts';
import { nameOf } from '../../../hcl/walk.ts';
import { type AttributePath, valueAt, withValueAt } from '../../../util/attribute-path.ts';
import { isJsonObject, type JsonObject } from '../../../util/json.ts';
import { isEmpty, lengthOf, mapHolders, valuesAt, without } from '../paths.ts';
import { type Holder, type RecipeStep, Refusal } from '../recipe.ts';

export interface RenameOptions {
  /** The target still has the old attribute, and expects its value in state. */
  keepOld: boolean;
  /** A value that the state has under the new name gives way. */
  overwrite: boolean;
}

const itemsNamed = (body: DraftBlock, name: string | undefined): DraftItem[] =>
  body.items.filter((item) => nameOf(item) === name);

/** The one plain block along `types`. Nothing if some are missing, and `unclear` if there may be several. */
function singleBlock(body: DraftBlock, [type, ...rest]: string[], adds: boolean): DraftBlock | 'unclear' | undefined {
  if (type === undefined) return body;
  const [first, second] = blocksOf(body, type);
  if (second || (first && isDynamic(first)) || attributeOf(body, type)) return 'unclear';
  const block = first ?? (adds ? insert(body, new DraftBlock(type)) : undefined);
  return block && singleBlock(block, rest, adds);
}

/** A name in the same block, or a place in another block of which there is at most one. */
export function renameStep(path: string[], to: string[], { keepOld, overwrite }: RenameOptions): RecipeStep {
  const shared = path.findIndex((name, at) => name !== to[at]);
  const [parent, source, target] = [path.slice(0, shared), path.slice(shared), to.slice(shared)];
  const [oldName = '', newName = ''] = [source.at(-1), target.at(-1)];
  const [old, renamed] = [path.join('.'), to.join('.')];
  const indexed = target.flatMap((name, at): AttributePath => (at === 0 ? [name] : [0, name]));
  const notSingle = `${old} can move to ${renamed} only between blocks of which there is one.`;

  /** A nested attribute is an object, where a block is a list of one. */
  function targetIn(holder: JsonObject): AttributePath {
    return target.reduce<AttributePath>((way, name) => {
      const outer = valueAt(holder, way);
      if (Array.isArray(outer) && outer.length > 1) throw new Refusal(notSingle, 'Take this step out of the recipe.');
      return isJsonObject(outer) ? [...way, name] : [...way, 0, name];
    }, []);
  }

  function inState(holder: JsonObject): JsonObject {
    const [value, other] = valuesAt(holder, source);
    if (value === undefined) return holder;
    if (other !== undefined) throw new Refusal(notSingle, 'Take this step out of the recipe.');
    const rest = keepOld
      ? holder
      : (mapHolders(holder, source.slice(0, -1), (it) => without(it, oldName)) as JsonObject);
    const place = targetIn(rest);
    const present = valueAt(rest, place);
    // An unset value makes no block, and takes nothing's place.
    if (isEmpty(value) && ((present ?? null) !== null || !valueAt(rest, place.slice(0, -1)))) return rest;
    if (!isEmpty(present) && !overwrite && !isDeepStrictEqual(present, value)) {
      const help = `If that of ${old} is right, add "overwrite": true to the step. If not, drop ${old} with "in": "state" before it.`;
      throw new Refusal(`The state has different values for ${old} and ${renamed}.`, help);
    }
    return withValueAt(rest, place, value) as JsonObject;
  }

  function inHcl(holder: Holder): void {
    const { body } = holder;
    const unclear = (at: DraftItem): void =>
      holder.refuse(at, {
        message: `${old} can move to ${renamed} only between plain blocks, one of each type, in native syntax.`,
        help: `Write it as ${renamed} by hand, and migrate again. The state then follows.`,
      });
    const from = singleBlock(body, source.slice(0, -1), false);
    if (from === 'unclear') {
      const mentions = (item: DraftItem): boolean =>
        item.kind === 'block'
          ? item.items.some(mentions) || nameOf(item) === oldName
          : `${item.name} ${item.text}`.includes(oldName);
      const outer = itemsNamed(body, source[0]).find(mentions);
      return outer && unclear(outer);
    }
    const items = from ? itemsNamed(from, oldName) : [];
    const [first] = items;
    if (!from || !first) return;
    const into = holder.isObject && target.length > 1 ? 'unclear' : singleBlock(body, target.slice(0, -1), true);
    if (!into || into === 'unclear') return unclear(first);
    if (itemsNamed(into, newName).length > 0)
      return holder.refuse(first, {
        message: `Both ${old} and ${renamed} are set.`,
        help: 'Delete one, and migrate again.',
      });
    for (const item of items) {
      if (item.kind === 'block') retype(item, newName);
      else item.name = newName;
      if (into !== from) insert(into, take(from, item));
    }
  }

  return {
    id: 'recipe/rename',
    path,
    parent,
    inState,
    inHcl,
    keepsOld: keepOld,
    move(at) {
      const [start, end] = [lengthOf([...parent, source[0] ?? ''], at), lengthOf(path, at)];
      return start === undefined || end === undefined ? at : [...at.slice(0, start - 1), ...indexed, ...at.slice(end)];
    },
    origin: (names) => (lengthOf(to, names) === undefined ? names : [...path, ...names.slice(to.length)]),
  };
}
