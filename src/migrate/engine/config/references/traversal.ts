import type { Span, TraversalStep } from '../../../../hcl/syntax.ts';
import { collectionOf, elementOf, type Flow } from './flow.ts';
import { OWNER, readFrom, type Rename, renameOf } from './renames.ts';

export interface Rewritten {
  text: string;
  flow?: Flow;
}

export interface TraversalContext {
  source: string;
  /** The module that the reference stands in. */
  dir?: string;
  /** It stands in a `try` or `can`, which must still see that an instance is missing. */
  isTried?: boolean;
  /** A step's source, with any references in its index rewritten. */
  textOf: (step: TraversalStep) => string;
  refuse: (at: Span, name: string, wayOut: string) => void;
}

function literalKey(step: TraversalStep | undefined): string | number | undefined {
  if (step?.kind === 'attribute') return step.name;
  const key = step?.kind === 'index' && step.key.kind === 'literal' ? step.key.value : undefined;
  return typeof key === 'string' || typeof key === 'number' ? key : undefined;
}

const PLAIN_PATH = /^@(?:\.\w+|\[[^[\]@]+\]|\.\*)*$/;

function followSplat({ text, flow }: Rewritten, steps: TraversalStep[], context: TraversalContext): Rewritten {
  const [splat, ...after] = steps as [TraversalStep & { kind: 'splat' }, ...TraversalStep[]];
  // `.*` reaches only as far as the dots go.
  const bracket = splat.form === '.*' ? after.findIndex((step) => context.textOf(step).startsWith('[')) : -1;
  const [each, rest] = bracket < 0 ? [after, []] : [after.slice(0, bracket), after.slice(bracket)];
  const isSingle = flow?.kind !== 'collection';
  const inner = follow({ text: OWNER, flow: isSingle ? flow : flow.element }, each, context);
  const suffix = inner.text.slice(OWNER.length);

  let result: string;
  if (suffix === each.map(context.textOf).join('') && inner.text.startsWith(OWNER))
    result = text + context.textOf(splat) + suffix;
  else if (PLAIN_PATH.test(inner.text)) result = rest.length > 0 ? `(${text}[*]${suffix})` : `${text}[*]${suffix}`;
  else {
    const name = ['item', 'each_item'].find((candidate) => !inner.text.includes(candidate)) ?? 'element';
    result = `[for ${name} in ${isSingle ? `[${text}]` : text} : ${readFrom(name, inner.text)}]`;
    if (!isSingle && flow.isList) result = `tolist(${result})`;
  }
  return follow({ text: result, flow: collectionOf(inner.flow) }, rest, context);
}

function strictReadOf({ read, strictRead }: Rename): string | undefined {
  return strictRead ?? (read?.includes('try(') ? `[for found in [@] : ${readFrom('found', read)}][0]` : read);
}

/** Follows a traversal's steps from a value, renaming those that lead into a migrated resource. */
export function follow(from: Rewritten, steps: TraversalStep[], context: TraversalContext): Rewritten {
  const [step, ...rest] = steps;
  const { text, flow } = from;
  if (!step) return from;
  if (!flow) return { text: text + steps.map(context.textOf).join('') };
  if (step.kind === 'splat') return followSplat(from, steps, context);

  const key = literalKey(step);
  const kept = text + context.textOf(step);
  // Where the schema is not known, what was taken for a list of blocks may be one object.
  if (flow.kind === 'collection' && flow.isList && typeof key === 'string')
    return follow({ text, flow: flow.element }, steps, context);
  if (flow.kind !== 'migrated') {
    const inner = flow.kind === 'record' && key !== undefined ? flow.field(String(key)) : elementOf(flow);
    return follow({ text: kept, flow: inner }, rest, context);
  }
  if (key === undefined) context.refuse(step, 'an attribute chosen by an expression', 'Name the attribute.');
  const rename = key === undefined ? undefined : renameOf(flow.renames, String(key));
  if (!rename) return follow({ text: kept }, rest, context);

  if (rename.input && flow.dir !== undefined && flow.dir === context.dir)
    return follow({ text: rename.input }, rest, context);

  const index = literalKey(rest[0]);
  const block = typeof index === 'number' ? rename.at?.get(index) : undefined;
  const { refusal, elements } = block ?? rename;
  const partRead = context.isTried && text.includes('[') ? strictReadOf(block ?? rename) : (block ?? rename).read;
  const read = (rest.length === 0 && rename.whole) || partRead;
  const translated = read ? readFrom(text, read) : kept;
  const isDone =
    rename.mayBeDone && context.source.startsWith(translated, step.end - kept.length - translated.indexOf(kept));
  if (refusal) context.refuse(step, String(key), refusal);
  const element: Flow | undefined = elements && { kind: 'migrated', renames: elements };
  const blocks: Flow | undefined = element && { kind: 'collection', element, isList: true };
  const next = { text: isDone ? kept : translated, flow: block ? element : blocks };
  return follow(next, block ? rest.slice(1) : rest, context);
}
