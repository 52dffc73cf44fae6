import { isDeepStrictEqual } from 'node:util';
import { attributeOf, insertAbove, isDynamic, iteratorOf } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftFile } from '../../../hcl/edit/draft.ts';
import { usesIterator, withLoopVariables } from '../../../hcl/edit/dynamic.ts';
import { indentRest } from '../../../hcl/edit/indentation.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { constantOf } from '../../../hcl/settings.ts';
import { oncePer } from '../../../util/memo.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import { chainTo, sitesIn } from '../site.ts';
import type { EditedRoots } from './edited-roots.ts';

/** A `count` or `for_each` around an expression. */
interface Level {
  name: string;
  collection: string;
}

const MAX_SHORT_LENGTH = 60;
/** An expression, or a loop over one, that takes a null or an empty string. */
const NEVER_FAILS = /^(try\(|\{ for \w+ in (try|regexall)\()/;

export const localsOf = oncePer<ResourceDraft, DraftBlock>(() => new DraftBlock('locals'));

function levelsAround({ block }: ResourceDraft, body: DraftBlock): Level[] {
  const repeated = [block, ...(chainTo(block, body) ?? []).filter(isDynamic)];
  return repeated.flatMap((each) => {
    const [forEach, count] = [attributeOf(each, 'for_each'), each === block && attributeOf(each, 'count')];
    if (forEach) return { name: each === block ? 'each' : iteratorOf(each), collection: forEach.text };
    return count ? { name: 'count', collection: count.text } : [];
  });
}

const reads = (text: string, { name }: Level): boolean =>
  name === 'count' ? /\bcount\.index\b/.test(text) : usesIterator(text, name);

/** The values of `text` for all repetitions of one level. */
function loop({ name, collection }: Level, text: string): string {
  if (name === 'count')
    return `[for index in range(${argument(collection)}) : ${argument(text.replace(/\bcount\.index\b/g, 'index'))}]`;
  const [key, value] = name === 'each' ? ['key', 'entry'] : [`${name}_key`, name];
  const head = `for ${key}, ${value} in ${argument(collection)} :`;
  const result = `${key} => ${argument(withLoopVariables(text, name, key, value))}`;
  const line = `{ ${head} ${result} }`;
  return line.length <= 80 && !line.includes('\n') ? line : `${indentRest(`{\n${head}\n${result}`, '  ')}\n}`;
}

/** Moves an expression into a local value above the resource, and gives what reads it. `text` itself if that fails. */
export function wrapInLocal(
  edited: EditedRoots,
  resource: ResourceDraft,
  file: DraftFile,
  { body, name, text }: { body: DraftBlock; name: string; text: string },
): string {
  edited.open();
  const sites = sitesIn(resource.sites, body);
  const module = resource.sites[0]?.scope.module?.module;
  const variables = module?.variables;
  // A local is evaluated even where the block is not, so one that an unset variable would fail stays inside its loops.
  const mayBeUnset =
    !NEVER_FAILS.test(text) &&
    [...text.matchAll(/\bvar\.([\w-]+)/g)].some(([, variable = '']) => {
      const declared = variables?.get(variable)?.block;
      return declared && [null, ''].includes(constantOf(declared, 'default') as string | null);
    });
  let [definition, indexes] = [text, ''];
  for (const level of levelsAround(resource, body).reverse()) {
    if (!mayBeUnset && !reads(definition, level)) continue;
    definition = loop(level, definition);
    indexes = `[${level.name}.${level.name === 'count' ? 'index' : 'key'}]${indexes}`;
  }
  const values = sites.map((site) => site.evaluate(text));
  // A table of tables is harder to read than a short call in its place.
  if (indexes.includes('][') && text.length <= MAX_SHORT_LENGTH) return text;
  if (!variables || (indexes && sites.some((site, at) => site.instance && values[at] === undefined))) return text;

  const locals = localsOf(resource);
  const declared = [...(module?.locals.values() ?? [])].map(({ attribute }) => attribute as DraftAttribute);
  const same = declared.find((attribute) => attribute.text === definition);
  // A table by instance belongs to one block, and says to which if there are others like it.
  const peers = indexes
    ? [...(module?.resources.values() ?? [])].filter(({ type }) => type.startsWith('proxmox_'))
    : [];
  const wish = peers.length > 1 ? `${resource.block.labels[1]}_${name}` : name;
  const local = same ?? new DraftAttribute(resource.freeLocalName(wish), definition);
  const reference = `local.${local.name}${indexes}`;
  const isKept = edited.attempt(
    () => {
      if (same) return true;
      edited.willEdit(file);
      edited.willEdit(locals);
      if (locals.items.push(local) === 1) insertAbove(file, locals, resource.block);
      return true;
    },
    // A block that has no instance yet has no key to look up.
    () =>
      sites.every((site, at) =>
        [values[at], ...(site.instance ? [] : [undefined])].some((value) =>
          isDeepStrictEqual(site.evaluate(reference), value),
        ),
      ),
  );
  return isKept ? reference : text;
}
