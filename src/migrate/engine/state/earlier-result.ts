// `--out` may replace its own earlier result, and no other file. A result bears no mark, so its content has to tell.
import { parseStack } from '../../../pulumi/stack.ts';
import { parseUrn } from '../../../pulumi/urn.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import type { State } from '../../../terraform/state/state.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { stringIn } from '../../../util/json.ts';

/** For each object, what tells the schema that it was written in. */
function shapesOf({ resources }: State): string[] {
  return resources.flatMap(({ type, instances }) =>
    instances.map(({ attributes }) => [type, ...Object.keys(attributes).sort()].join()),
  );
}

/** A state of this lineage that is migrated already, and was not applied to since. Throws if `text` is no state. */
export function isEarlierState(text: string, input: string, result: string): boolean {
  const [found, before, after] = [parseState(text, ''), parseState(input, ''), parseState(result, '')];
  if (!found.lineage || found.lineage !== after.lineage || found.serial > after.serial) return false;
  const [shapes, oldShapes, newShapes] = [shapesOf(found), new Set(shapesOf(before)), shapesOf(after)];
  const added = new Set(newShapes.filter((shape) => !oldShapes.has(shape)));
  for (const kept of newShapes) oldShapes.delete(kept);
  if (shapes.some((shape) => oldShapes.has(shape))) return false;
  if (found.serial === after.serial) return shapes.length === newShapes.length;
  return added.size === 0 || shapes.some((shape) => added.has(shape));
}

/** An export of the same stack that is no newer than `result`. The caller checks that it is migrated. */
export function isEarlierExport(text: string, result: string): boolean {
  const [found, made] = [text, result].map((each) => {
    const { document, resources } = parseStack(each, '');
    const time = Date.parse(stringIn(valueAt(document, ['deployment', 'manifest', 'time'])) ?? '') || 0;
    return { time, scope: parseUrn(stringIn(resources[0]?.urn) ?? '')?.scope };
  });
  return found?.scope !== undefined && found.scope === made?.scope && found.time <= made.time;
}
