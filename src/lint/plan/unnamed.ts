import { PROVIDERS } from '../../providers/index.ts';
import { blockPathsOf, isKnownPath } from '../../providers/known-paths.ts';
import type { ProviderName } from '../../providers/releases.ts';
import { UNNAMED, type Plan, type ResourceChange } from '../../terraform/plan.ts';
import { type AttributePath, withValueAt } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { releasesIn } from '../releases.ts';
import type { PlanContext } from './context.ts';
import { changedLines } from './lines.ts';

/** A provider that is named or locked rules the other out. */
function guestTypes({ named = [], locked = [] }: PlanContext): string[] {
  const all = Object.keys(PROVIDERS) as ProviderName[];
  const known = [named, locked].map((versions) => all.filter((name) => releasesIn(name, versions).length > 0));
  const providers = known.find(({ length }) => length > 0) ?? all;
  return (['vm', 'container'] as const).flatMap((kind) => providers.map((name) => PROVIDERS[name].types[kind]));
}

/** The same lines, inside the block at `path`. Nothing is known of what stands beside that block. */
function movedInto(path: AttributePath, change: ResourceChange): ResourceChange {
  const wrap = (value: Json): JsonObject => withValueAt(undefined, path, value) as JsonObject;
  const move = (paths: AttributePath[] = []): AttributePath[] => paths.map((inner) => [...path, ...inner]);
  const around = path.flatMap((step, at) => (typeof step === 'string' ? [path.slice(0, at)] : []));
  const { hidden } = change;
  return {
    ...change,
    before: wrap(change.before),
    after: wrap(change.after),
    afterUnknown: wrap(change.afterUnknown),
    beforeSensitive: wrap(change.beforeSensitive),
    afterSensitive: wrap(change.afterSensitive),
    replacePaths: move(change.replacePaths),
    hidden: {
      attributesOf: [...around, ...move(hidden?.attributesOf)],
      blocksOf: [...around, ...move(hidden?.blocksOf)],
      elementsOf: move(hidden?.elementsOf),
      inexact: move(hidden?.inexact),
    },
  };
}

/** Takes the first type of guest that has every changed attribute: at its top, or else in just one of its blocks. */
function withType(change: ResourceChange, types: string[]): ResourceChange {
  const lines = changedLines(change, false);
  const fits = (type: string, block: AttributePath): boolean =>
    lines.every(({ path }) => isKnownPath(type, [...block, ...path]));
  const [type, ...otherTypes] = types.filter((each) => fits(each, []));
  if (type) return { ...change, type, otherTypes };
  const [nested, ...others] = types.flatMap((each) => {
    const [block, ...more] = blockPathsOf(each).filter((path) => fits(each, path));
    return block && more.length === 0 ? { type: each, block } : [];
  });
  if (!nested) return change;
  return { ...movedInto(nested.block, change), type: nested.type, otherTypes: others.map((other) => other.type) };
}

/** Gives a type to lines that were pasted without their resource. Such a plan is a fragment, so it never passes. */
export function withGuessedTypes(plan: Plan, context: PlanContext): Plan {
  if (plan.form !== 'text' || !plan.changes.some(({ address }) => address === UNNAMED)) return plan;
  const types = guestTypes(context);
  return { ...plan, changes: plan.changes.map((change) => withType(change, types)) };
}
