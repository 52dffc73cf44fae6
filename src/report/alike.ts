import type { Finding, JudgedResource } from '../lint/report.ts';
import { groupBy } from '../util/group.ts';

/** Two of a kind are quicker to read than to fold. */
const FEWEST_FOLDED = 3;

/** Groups of items with one key, in the order of their first. */
export function folded<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = [...groupBy(items, keyOf).values()];
  return groups.flatMap((group) => (group.length < FEWEST_FOLDED ? group.map((item) => [item]) : [group])) as [
    Item,
    ...Item[],
  ][];
}

/** What resources share if the same is wrong with them, whatever their names and values. */
export function shapeOf(resource: JudgedResource, findings: readonly Finding[] = []): string {
  const { action, verdict, impact, changes, effects = [] } = resource;
  let shape = `${action} ${verdict} ${impact} ${effects.map(({ key }) => key).join()}`;
  for (const line of changes) if (line.verdict !== 'noise') shape += `\n${line.verdict} ${line.path}`;
  for (const { rule, path, verdict, level, allowed } of findings)
    shape += `\n${rule} ${path} ${verdict} ${level} ${allowed?.reason}`;
  return shape;
}
